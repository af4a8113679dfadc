from argparse import Namespace

from slmcourse._content import content_root, copy_content, read_content, release_version
from slmcourse._errors import CourseError
from slmcourse._workflows.update.base import BASE, packed


def run(arguments: Namespace) -> None:
    folder = arguments.folder
    if folder.exists() and (not folder.is_dir() or any(p.name[0] != "." for p in folder.iterdir())):
        raise CourseError(f"{folder} exists and is not empty. Choose a new folder.")
    ignore = folder / ".gitignore"
    own_rules = ignore.read_bytes() if ignore.is_file() else b""
    copy_content(content_root(), folder)
    (folder / BASE).write_bytes(packed(release_version(), read_content(content_root())))
    if own_rules:
        ignore.write_bytes(own_rules + b"\n" + ignore.read_bytes())
    print(f"The course is in {folder}. Go there and run `slm demo`, or `slm release` to begin.")
