"""Linux's means of confining a worker. Each one is optional, and reports whether it took hold."""

import ctypes
import os
import sys
from pathlib import Path
from typing import Any

import psutil

_NEW_USER, _NEW_PID, _NEW_NETWORK, _NEW_IPC = 0x10000000, 0x20000000, 0x40000000, 0x08000000
_SET_PARENT_DEATH_SIGNAL, _SET_CHILD_SUBREAPER = 1, 36
_NOBODY = 65534
_LANDLOCK_WITH_TRUNCATE, _LANDLOCK_WITH_UDP = 3, 10
_THREAD_ALLOWANCE = 32


def enter_namespaces(*, network: bool) -> bool:
    """Have later children start in a process tree of their own, and perhaps leave the network."""
    user = os.getuid()
    try:
        if user == 0:  # the kernel applies no limit on processes to root's real user id
            os.setresuid(_NOBODY, 0, 0)
    except OSError:
        pass
    if ctypes.CDLL(None).unshare(_NEW_USER | _NEW_PID | _NEW_NETWORK * network | _NEW_IPC) == 0:
        return True
    os.setresuid(user, -1, -1)
    return False


def adopt_orphans() -> None:
    ctypes.CDLL(None).prctl(_SET_CHILD_SUBREAPER, 1, 0, 0, 0)


def die_with_parent() -> None:
    ctypes.CDLL(None).prctl(_SET_PARENT_DEATH_SIGNAL, 9, 0, 0, 0)


def has_landlock() -> bool:
    import landlockpy

    try:
        return landlockpy.supported()
    except OSError:  # a container may answer with any error
        return False


class FileRules:
    """Landlock in two layers, of which a worker may use only what both allow.

    The first is made once, since it has hundreds of rules: it picks the libraries from among the
    secrets. The second, with a few, keeps each worker from the others' folders.
    """

    def __init__(self, paths: dict[str, list[str]], scratch: str) -> None:
        self._roots = paths["roots"]
        self._shared = _ruleset(paths["readable"], paths["listable"], scratch)

    def restrict(self, folder: Path) -> set[str]:
        """Allow reading the libraries, and writing `folder`. Return what is now confined."""
        try:
            with self._shared as shared, _ruleset(self._roots, [], str(folder)) as own:
                shared.restrict()
                own.restrict()
        except PermissionError:  # a container that lets rules be made, but not applied
            return set()
        thresholds = {"files": _LANDLOCK_WITH_TRUNCATE, "network": _LANDLOCK_WITH_UDP}
        return {what for what, version in thresholds.items() if own.abi_version >= version}


def _ruleset(readable: list[str], listable: list[str], writable: str) -> Any:
    from landlockpy import AccessFS, Ruleset, Scope

    read = AccessFS.READ_FILE | AccessFS.READ_DIR
    write = AccessFS.WRITE_FILE | AccessFS.TRUNCATE
    manage = AccessFS.MAKE_REG | AccessFS.MAKE_DIR | AccessFS.REMOVE_FILE | AccessFS.REMOVE_DIR
    rules = Ruleset(scoped=Scope.SIGNAL | Scope.ABSTRACT_UNIX_SOCKET)
    for path in readable:
        rules.allow_path(path, read if path.endswith("/") else AccessFS.READ_FILE)
    for path in listable:
        rules.allow_path(path, AccessFS.READ_DIR)
    rules.allow_path(os.devnull, AccessFS.READ_FILE | write)
    rules.allow_path(writable, read | write | manage | AccessFS.REFER)
    return rules


def limit_resources(memory_mb: int, file_mb: int, processes: int | None) -> None:
    """Hard limits, which act at once. The judge also watches the totals from outside."""
    if sys.platform == "win32":
        return
    import resource

    limits = {resource.RLIMIT_FSIZE: file_mb * 2**20, resource.RLIMIT_CORE: 0}
    if sys.platform == "linux":
        limits[resource.RLIMIT_DATA] = psutil.Process().memory_info().data + memory_mb * 2**20
    if processes is not None:  # threads count too, and some solvers start one per core
        limits[resource.RLIMIT_NPROC] = processes + _THREAD_ALLOWANCE + (os.cpu_count() or 1)
    for kind, value in limits.items():
        hard = resource.getrlimit(kind)[1]
        value = value if hard == resource.RLIM_INFINITY else min(value, hard)
        resource.setrlimit(kind, (value, value))
