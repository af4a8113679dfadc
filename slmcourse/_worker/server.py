"""Start workers: forked from one warm process on Linux, one fresh process each elsewhere.

On Linux a *keeper* stands between the server and each worker. It holds a socket to the judge,
and kills everything that the worker started once that closes, even if the judge was killed.
"""

import gc
import json
import os
import select
import signal
import socket
import sys
import tempfile
import traceback
import warnings
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import psutil

from slmcourse._kit import use_kit, watching
from slmcourse._worker import confine
from slmcourse._worker.channel import Channel
from slmcourse._worker.shell import Worker, notebook_shell
from slmcourse._worker.system_calls import restrict_system_calls

_KEPT_VARIABLES = ("_NUM_THREADS", "MPLBACKEND", "SYSTEMROOT")


def main(connection: socket.socket, plan: dict[str, Any]) -> None:
    channel = Channel(connection)
    namespace = notebook_shell().user_ns
    warnings.simplefilter("ignore")  # as in a kernel, filters that a notebook sets then stay
    use_kit(Path(plan["kit"]))
    for source in plan["preload"]:  # the course's set-up, run only for what it imports
        with suppress(Exception):
            exec(source, {})
    # Once for all workers: loading the filter takes longer than a fork.
    plan["confined"] = restrict_system_calls() if plan["seccomp"] else set()
    has_landlock = plan["landlock"] and confine.has_landlock()
    plan["files"] = confine.FileRules(plan["paths"], plan["scratch"]) if has_landlock else None
    with watching(plan["ruled_out"], namespace):
        if not plan["fork"]:
            folder = Path(channel.receive()["folder"])
            _work(channel, folder, namespace, plan, isolated=False)
        gc.freeze()  # so that a child's collector does not copy every page
        signal.signal(signal.SIGCHLD, signal.SIG_IGN)
        while True:
            name, descriptors, _, _ = socket.recv_fds(connection, 64, 2)
            if not name:
                return
            folder = Path(plan["scratch"], name.decode().strip())
            _fork(_keep, connection, descriptors, folder, namespace, plan)
            for descriptor in descriptors:
                os.close(descriptor)


def _fork(body: Callable[..., object], *arguments: Any) -> int:
    if pid := os.fork():
        return pid
    try:
        body(*arguments)
    except Exception:
        traceback.print_exc()  # into the server's log, unless a student's code has begun
    finally:
        os._exit(1)


def _keep(
    server: socket.socket,
    descriptors: list[int],
    folder: Path,
    namespace: dict[str, Any],
    plan: dict[str, Any],
) -> None:
    server.close()
    to_judge, lifeline = (socket.socket(fileno=descriptor) for descriptor in descriptors)
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    confine.adopt_orphans()
    # A network namespace is slow to make, and seccomp may have shut the network already.
    is_online = "network" not in plan["confined"]
    isolated = plan["namespaces"] and confine.enter_namespaces(network=is_online)

    def anchor() -> None:
        # The first process of a PID namespace: the kernel ends all the others with it.
        to_judge.close()
        lifeline.close()
        confine.die_with_parent()
        signal.pause()

    def work() -> None:
        lifeline.close()
        os.setsid()
        confine.die_with_parent()
        _work(Channel(to_judge), folder, namespace, plan, isolated=isolated)

    first = _fork(anchor) if isolated else 0
    worker = _fork(work)
    to_judge.close()
    try:
        Channel(lifeline).send({"keeper": os.getpid(), "worker": worker, "anchor": first})
        while not select.select([lifeline], [], [], 0.02)[0]:
            ended, status = os.waitpid(worker, os.WNOHANG)
            if ended:
                Channel(lifeline).send({"exit": os.waitstatus_to_exitcode(status)})
                break
    finally:
        _kill_descendants(first)


def _kill_descendants(anchor: int) -> None:
    if anchor:
        os.kill(anchor, signal.SIGKILL)
    with suppress(ChildProcessError):
        while True:
            for process in [] if anchor else psutil.Process().children(recursive=True):
                with suppress(psutil.Error):
                    process.kill()
            os.wait()


def _work(
    channel: Channel,
    folder: Path,
    namespace: dict[str, Any],
    plan: dict[str, Any],
    *,
    isolated: bool,
) -> None:
    os.chdir(folder)
    sys.path.append(str(folder))
    for name in [name for name in os.environ if not name.endswith(_KEPT_VARIABLES)]:
        del os.environ[name]
    os.environ.update(HOME=str(folder), TMPDIR=str(folder), NBGRADER_EXECUTION="autograde")
    tempfile.tempdir = str(folder)
    limits = plan["limits"]
    confine.limit_resources(
        limits["memory_mb"], limits["file_mb"], limits["processes"] if isolated else None
    )
    confined = plan["confined"] | ({"network", "processes"} if isolated else set())
    if plan["files"]:
        confined |= plan["files"].restrict(folder)
    with Path(os.devnull).open("wb") as nowhere:
        os.dup2(nowhere.fileno(), 2)
    channel.send({"confined": sorted(confined)})
    try:
        Worker(channel, namespace).serve()
    finally:
        os._exit(0)


def start() -> None:
    """The entry point of the process: its input says how to reach the judge, and what to load."""
    address, plan_file = json.load(sys.stdin)
    plan = json.loads(Path(plan_file).read_bytes())
    if sys.platform == "win32":
        main(socket.fromshare(bytes.fromhex(address)), plan)
    else:
        main(socket.socket(fileno=address), plan)
