"""What a worker may read, and the environment that it starts in."""

import os
import sys
import sysconfig
from collections.abc import Iterator, Sequence
from pathlib import Path

from slmcourse._content import content_root, package_folder

_SYSTEM = (
    "/lib", "/lib64", "/usr/lib", "/usr/lib64", "/usr/local/lib", "/usr/share/fonts",
    "/usr/share/zoneinfo", "/etc/ld.so.cache", "/etc/localtime", "/dev/urandom", "/proc/cpuinfo",
    "/sys/devices/system/cpu",
)  # fmt: skip
# Needed to load the libraries at all. The worker drops them before it runs a student's code.
_INHERITED = ("SYSTEMROOT", "LD_LIBRARY_PATH", "OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE", "HOME",
              "USERPROFILE", "XDG_CACHE_HOME", "MPLCONFIGDIR")  # fmt: skip
_THREAD_POOLS = ("OMP", "OPENBLAS", "MKL", "RAYON", "NUMEXPR", "NUMBA")


def server_environment(scratch: Path) -> dict[str, str]:
    return (
        {name: os.environ[name] for name in _INHERITED if name in os.environ}
        | {f"{pool}_NUM_THREADS": "1" for pool in _THREAD_POOLS}
        | {
            "PYTHONPATH": os.pathsep.join(
                str(Path(entry).resolve()) for entry in sys.path if entry
            ),
            "PYTHONHASHSEED": "0",
            "PYTHONUTF8": "1",
            "MPLBACKEND": "agg",
            "MATPLOTLIBRC": os.devnull,
            "IPYTHONDIR": str(scratch / "ipython"),
            "MALLOC_ARENA_MAX": "2",
            "VECLIB_MAXIMUM_THREADS": "1",
        }
    )


def readable_paths(kit: Path, secrets: Sequence[Path]) -> dict[str, list[str]]:
    """Paths to read (folders end in a slash), folders only to list, and the roots of both.

    Landlock can only allow, so a library folder that holds something secret is allowed child by
    child. The environment may itself lie inside the course.
    """
    hidden = [package_folder("slmlib"), package_folder("slmcourse"), *secrets]
    if (content_root() / "solutions").is_dir():  # on Gradescope it is just the library folder
        hidden.append(content_root())
    hidden = [path.resolve() for path in hidden]
    installed = [Path(sysconfig.get_path(key)) for key in ("stdlib", "purelib", "platlib")]
    installed += [Path(sys.prefix, "lib"), Path(sys.base_prefix, "lib"), package_folder("slmkit")]
    installed.append(kit)
    # Other entries of sys.path count only if they are library folders: one may be the home folder.
    others = [Path(entry) for entry in sys.path if entry.endswith(("-packages", "lib-dynload"))]
    roots = {path.resolve() for path in (*installed, *others, *map(Path, _SYSTEM)) if path.exists()}
    listable: set[Path] = set()

    def allow(path: Path) -> Iterator[Path]:
        if path in hidden or (path.name in ("slmlib", "slmcourse") and path.is_dir()):
            return
        is_library = path.name.endswith("-packages")
        if not is_library and not any(secret.is_relative_to(path) for secret in hidden):
            yield path
            return
        if is_library:
            listable.add(path)
        for child in path.iterdir():
            if child.exists() and not any(
                child.resolve().is_relative_to(s) for s in hidden if child.is_symlink()
            ):
                yield from allow(child)

    readable = {found for root in roots for found in allow(root)}
    paths = {"readable": readable, "listable": listable, "roots": roots}
    return {kind: sorted(f"{p}{'/' * p.is_dir()}" for p in own) for kind, own in paths.items()}
