"""Prints slmcourse/_workflows/update/0.1.0.txt. Run it in a clone that has the history."""

import subprocess
from collections import defaultdict
from functools import cache
from pathlib import Path

from slmcourse._content import _ENTRIES, _is_by_product
from slmcourse._workflows.update.merge import identity


def git(*arguments):
    return subprocess.run(["git", *arguments], capture_output=True, check=True).stdout


@cache
def identity_of(blob):
    return identity(git("cat-file", "blob", blob))


if __name__ == "__main__":
    commits = ["d78677c", *git("rev-list", "--reverse", "d78677c..9096068").decode().split()]
    trees = dict.fromkeys(git("ls-tree", "-r", commit, *_ENTRIES).decode() for commit in commits)
    versions = defaultdict(lambda: defaultdict(int))
    for number, tree in enumerate(trees):
        for _, _, blob, name in map(str.split, tree.splitlines()):
            if not _is_by_product(Path(name)):
                versions[name][identity_of(blob)] |= 1 << number
    for name, own in sorted(versions.items()):
        print(name, *(f"{version}:{bits:x}" for version, bits in own.items()))
