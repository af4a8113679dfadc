"""Shut, with seccomp, the ways out of a worker that Landlock and namespaces leave open."""

import errno
import socket

# A network namespace does not hide sockets with a path, such as Docker's. Memory that belongs
# to no mapping and no folder would escape the limits.
_REFUSED = ("socket", "connect", "io_uring_setup", "memfd_create", "shmget")
# Landlock does not guard a file's mode, owner, dates or attributes. These calls report success
# and do nothing, so that shutil.copy still works in the worker's own folder.
_IGNORED = (
    "chmod", "fchmod", "fchmodat", "chown", "fchown", "lchown", "fchownat",
    "utime", "utimes", "futimesat", "utimensat",
    "setxattr", "lsetxattr", "fsetxattr", "removexattr", "lremovexattr", "fremovexattr",
    452, 463, 466, 469,  # fchmodat2, setxattrat, removexattrat, file_setattr: too new to be named
)  # fmt: skip
_SOCKET_TYPE = 0xF


def restrict_system_calls() -> set[str]:
    """Restrict this process and all its later children. Return what is now confined."""
    try:
        import pyseccomp as seccomp

        rules = seccomp.SyscallFilter(seccomp.ALLOW)
        for name in _REFUSED:
            rules.add_rule(seccomp.ERRNO(errno.EACCES), name)
        for kind in (socket.SOCK_DGRAM, socket.SOCK_RAW):  # these send to any address
            is_kind = seccomp.Arg(1, seccomp.MASKED_EQ, _SOCKET_TYPE, kind)
            rules.add_rule(seccomp.ERRNO(errno.EACCES), "socketpair", is_kind)
        for call in _IGNORED:
            rules.add_rule(seccomp.ERRNO(0), call)
        rules.load()
    except (ImportError, RuntimeError, OSError):  # no libseccomp, or a kernel without filters
        return set()
    return {"network", "system calls"}
