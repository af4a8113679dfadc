"""Measure a worker from outside, where a student's code cannot interfere."""

import os
import time
from contextlib import suppress
from pathlib import Path

import psutil

from slmcourse._course.settings import Limits

POLL_SECONDS = 0.1
_PATIENCE = 60  # wall time per second of the limit, after which the machine is to blame
_MOST_FILES = 5000
_KERNEL_LISTS_CHILDREN = Path("/proc/thread-self/children").exists()


class Stopped(Exception):
    """The worker broke a limit, or died. The message completes "it was stopped: ..."."""


class Killed(Stopped):
    """The worker was killed, perhaps by a system short of memory and for no fault of its own."""


class Undecided(Exception):
    """Grading could not finish, and the fault may not be the task's. A person decides."""


class Meter:
    """Counts processor time and time asleep. Waiting for a free core is never charged."""

    def __init__(self, worker: int, root: int, anchor: int, folder: Path, limits: Limits) -> None:
        self._worker, self._root = psutil.Process(worker), psutil.Process(root)
        self._anchor, self._folder, self._limits = anchor, folder, limits
        self._memory_at_start = self._worker.memory_info().rss
        self._processor_times: dict[int, float] = {}
        self._other_time = 0.0
        self.restart()

    def restart(self) -> None:
        """Begin a new allowance of time."""
        self._start = self._total([self._worker])
        self._began = self._last_check = time.monotonic()

    def spent(self) -> float:
        return self._total([self._worker]) - self._start

    def charge(self, seconds: float) -> None:
        """Add time that the judge spent on the worker's callbacks."""
        self._other_time += seconds
        if time.monotonic() - self._last_check > POLL_SECONDS:
            self.check(waited=False)

    def processes(self) -> list[psutil.Process]:
        others = _descendants(self._root)
        return [self._worker, *(p for p in others if p.pid not in (self._worker.pid, self._anchor))]

    def _total(self, processes: list[psutil.Process]) -> float:
        for process in processes:
            with suppress(psutil.Error):
                times = process.cpu_times()
                self._processor_times[process.pid] = times.user + times.system
        return sum(self._processor_times.values()) + self._other_time

    def check_leftovers(self) -> list[psutil.Process]:
        """Also for code that ended between two polls, or later code would take its blame."""
        limits, processes = self._limits, self.processes()
        if len(processes) > limits.processes:
            raise Stopped(f"it started more than {limits.processes} processes")
        if self._folder_is_full():
            raise Stopped(f"it wrote more than {limits.file_mb} MB, or too many files")
        return processes

    def check(self, *, waited: bool) -> None:
        limits, processes = self._limits, self.check_leftovers()
        self._last_check = time.monotonic()
        before = self._total([])
        made_progress = self._total(processes) > before
        memory, is_asleep = 0, True
        for process in processes:
            with suppress(psutil.Error):
                is_asleep &= process.status() not in (
                    psutil.STATUS_RUNNING,
                    psutil.STATUS_DISK_SLEEP,
                )
                memory += max(process.memory_info().rss - self._memory_at_start, 0)
        if waited and is_asleep and not made_progress:
            self._other_time += POLL_SECONDS
        if memory > limits.memory_mb * 2**20:
            raise Stopped(f"it used more than {limits.memory_mb} MB of memory")
        if self._total([]) - self._start > limits.task_seconds:
            raise Stopped(f"it ran past the time limit of {limits.task_seconds:g} seconds")
        if self._last_check - self._began > max(_PATIENCE * limits.task_seconds, 300):
            raise Undecided("the machine was too busy, or the code waited without end")

    def _folder_is_full(self) -> bool:
        size = count = 0
        for parent, folders, files in os.walk(self._folder):
            count += len(folders) + len(files)
            if count > _MOST_FILES:
                return True
            for name in files:
                with suppress(OSError):
                    size += Path(parent, name).lstat().st_size
        return size > self._limits.file_mb * 2**20


def _descendants(root: psutil.Process) -> list[psutil.Process]:
    if not _KERNEL_LISTS_CHILDREN:  # psutil reads about every process on the machine
        with suppress(psutil.Error):
            return root.children(recursive=True)
        return []
    found = [root]
    for parent in found:
        with suppress(OSError):
            for thread in Path(f"/proc/{parent.pid}/task").iterdir():
                for child in (thread / "children").read_bytes().split():
                    with suppress(psutil.Error):
                        found.append(psutil.Process(int(child)))
    return found[1:]
