"""The judge's end of a worker: starting one, asking it, watching its limits, ending it."""

import errno
import json
import math
import os
import secrets
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass
from pathlib import Path
from types import TracebackType
from typing import Any

import psutil

from slmcourse._assignments.assignment import Assignment
from slmcourse._errors import CourseError
from slmcourse._sandbox.meter import POLL_SECONDS, Killed, Meter, Stopped, Undecided
from slmcourse._sandbox.reach import readable_paths, server_environment
from slmcourse._sandbox.replies import Message, Reply
from slmcourse._worker.channel import Channel
from slmcourse._worker.confine import has_landlock

__all__ = ["Worker", "Workers", "has_landlock"]

# The products make both copies of BLAS reserve their buffers before memory is limited.
_PRELOAD = """
import matplotlib.pyplot, numpy.random, scipy.linalg, scipy.special
square = numpy.ones((200, 200))
scipy.linalg.blas.dgemm(1.0, square @ square, square)
"""
_KILLED = -9
_START = "from slmcourse._worker.server import start; start()"
_CONFINABLE = {
    "files": "the files that answers read and write",
    "network": "their network access",
    "system calls": "their use of local sockets and of file permissions",
    "processes": "the processes that they start",
}


@dataclass(frozen=True)
class Mechanisms:
    """What to try. Each may still turn out to be missing."""

    fork: bool = sys.platform == "linux"
    landlock: bool = sys.platform == "linux"
    seccomp: bool = sys.platform == "linux"
    namespaces: bool = sys.platform == "linux"


class Workers:
    """Makes workers. On Linux they are forks of one server, which starts loading at once."""

    def __init__(
        self, assignment: Assignment, *after_setup: str, seconds: float = math.inf
    ) -> None:
        """The modules of the set-up are loaded beforehand. No code runs past `seconds` from now."""
        course = assignment.course
        self.limits = limits = course.settings.limits
        self.deadline = time.monotonic() + seconds
        self.is_closed = False
        self._scratch = Path(tempfile.mkdtemp(prefix="slm-")).resolve()
        self._lock = threading.Lock()
        self._plan = asdict(Mechanisms()) | {
            "scratch": str(self._scratch),
            "preload": [_PRELOAD, *assignment.setup, *after_setup],
            "ruled_out": assignment.ruled_out,
            "kit": str(course.kit),
            "limits": limits.model_dump(),
        }
        if self._plan["landlock"]:
            self._plan["paths"] = readable_paths(course.kit, [course.root, self._scratch])
        (self._scratch / "plan.json").write_text(json.dumps(self._plan), "utf-8")
        self._server = self._launch() if self._plan["fork"] else None

    def __enter__(self) -> "Workers":
        return self

    def __exit__(self, kind: object, error: object, traceback: TracebackType | None) -> None:
        self.is_closed = True
        if self._server:
            process, connection = self._server
            connection.close()
            process.kill()
            process.wait()
        shutil.rmtree(self._scratch, ignore_errors=True)

    def unconfined(self) -> list[str]:
        """What this system cannot confine, found by starting a worker."""
        try:
            worker = self.start({})
        except (OSError, EOFError):
            log = (self._scratch / "server.log").read_text("utf-8", "replace")
            raise CourseError(f"The process that runs answers did not start:\n{log}") from None
        worker.close()
        return [words for what, words in _CONFINABLE.items() if what not in worker.confined]

    def start(self, files: Mapping[str, bytes]) -> "Worker":
        """A new worker, in a new folder that holds `files`."""
        folder = self._scratch / secrets.token_hex(8)
        folder.mkdir()
        for name, content in files.items():
            try:
                (folder / name).parent.mkdir(parents=True, exist_ok=True)
                (folder / name).write_bytes(content)
            except OSError as error:  # only a name that this system cannot take is passed over
                if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EIO):
                    shutil.rmtree(folder, ignore_errors=True)
                    raise
        if self._server is None:
            process, connection = self._launch()
            Channel(connection).send({"folder": str(folder)})
            return Worker(self, connection, folder, process)
        (connection, far_connection), (lifeline, far_lifeline) = (
            socket.socketpair(),
            socket.socketpair(),
        )
        with self._lock, far_connection, far_lifeline:
            if self._server[0].poll() is not None:
                self._server = self._launch()  # an unconfined answer can kill it
            descriptors = [far_connection.fileno(), far_lifeline.fileno()]
            socket.send_fds(self._server[1], [folder.name.ljust(64).encode()], descriptors)
        return Worker(self, connection, folder, lifeline)

    def _launch(self) -> tuple["subprocess.Popen[bytes]", socket.socket]:
        near, far = socket.socketpair()
        with far, (self._scratch / "server.log").open("ab") as log:
            process = subprocess.Popen(
                [sys.executable, "-P", "-c", _START],
                stdin=subprocess.PIPE,
                stdout=subprocess.DEVNULL,
                stderr=log,
                cwd=self._scratch,
                env=server_environment(self._scratch),
                pass_fds=() if sys.platform == "win32" else (far.fileno(),),
                start_new_session=True,
            )
            if sys.platform == "win32":
                address = far.share(process.pid).hex()
            else:
                address = far.fileno()
            assert process.stdin
            with process.stdin:
                process.stdin.write(
                    json.dumps([address, str(self._scratch / "plan.json")]).encode()
                )
        return process, near


class Worker:
    """`owner` is the socket to the worker's keeper or, without a fork server, its process."""

    def __init__(
        self,
        workers: Workers,
        connection: socket.socket,
        folder: Path,
        owner: "socket.socket | subprocess.Popen[bytes]",
    ) -> None:
        self._workers, self._folder, self._owner = workers, folder, owner
        self.confined = Channel(connection).receive()["confined"]
        if isinstance(owner, socket.socket):
            ids = Channel(owner).receive()
            self.meter = Meter(ids["worker"], ids["keeper"], ids["anchor"], folder, workers.limits)
        else:
            self.meter = Meter(owner.pid, owner.pid, 0, folder, workers.limits)
        connection.settimeout(POLL_SECONDS)
        self._channel = Channel(connection, self._on_wait)

    def _on_wait(self) -> None:
        if self._workers.is_closed:
            raise KeyboardInterrupt
        if time.monotonic() > self._workers.deadline:
            raise Undecided("the machine's time for this submission ran out")
        self.meter.check(waited=True)

    def ask(self, request: dict[str, Any], callbacks: Sequence[Callable[..., Any]] = ()) -> Reply:
        """Send a request and serve its callbacks. Raises `Stopped` if the worker is lost."""
        if time.monotonic() > self._workers.deadline:
            self._on_wait()
        try:
            self._channel.send(request)
            while (message := Message.model_validate(self._channel.receive())).callback is not None:
                started = time.thread_time()
                self._channel.send(message.call(callbacks[message.callback]))
                self.meter.charge(time.thread_time() - started)
            return message.reply()
        except (EOFError, OSError):
            raise self._cause_of_death() from None
        except (ValueError, TypeError, LookupError, RecursionError, OverflowError):
            raise Stopped("it interfered with the grader's own workings") from None

    def _cause_of_death(self) -> Stopped:
        code = None
        with suppress(OSError, EOFError, subprocess.TimeoutExpired):
            if isinstance(self._owner, socket.socket):
                self._owner.settimeout(POLL_SECONDS)
                code = Channel(self._owner, self._on_wait).receive()["exit"]
            else:
                code = self._owner.wait(timeout=5)
        kind = Killed if code in (None, _KILLED) else Stopped
        if code is not None and code < 0:
            return kind(f"it crashed Python ({signal.strsignal(-code) or f'signal {-code}'})")
        return kind("it ended the Python process")

    def close(self) -> None:
        """Return once the worker, and all that it started, are gone."""
        if isinstance(self._owner, socket.socket):
            with self._owner, suppress(OSError):
                self._owner.settimeout(30)
                self._owner.shutdown(socket.SHUT_WR)
                while self._owner.recv(4096):
                    pass
        else:
            for process in self.meter.processes():
                with suppress(psutil.Error):
                    process.kill()
            if sys.platform != "win32":
                with suppress(OSError):
                    os.killpg(self._owner.pid, signal.SIGKILL)
            self._owner.wait()
        self._channel.connection.close()
        shutil.rmtree(self._folder, ignore_errors=True)
