"""The worker: runs a notebook's statements and calls its functions when the judge asks."""

import __future__

import ast
import builtins
import dataclasses
import io
import linecache
import os
import random
import sys
from collections.abc import Callable
from contextlib import ExitStack, redirect_stderr, redirect_stdout
from typing import Any

import numpy.random
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

from slmcourse._kit import (
    Failure,
    Observation,
    decode,
    decode_formula,
    encode,
    failure_from,
    fix_randomness,
    observe,
)
from slmcourse._namespace import names_reached, standing_in
from slmcourse._worker.channel import Channel

LONGEST_OUTPUT = 4000
_OFF_LIMITS = ("slmlib", "slmcourse")


class _Output(io.TextIOBase):
    """Keeps the beginning of what is written to it."""

    encoding = "utf-8"

    def __init__(self) -> None:
        self.text = ""

    def write(self, text: str) -> int:
        if len(self.text) <= LONGEST_OUTPUT:
            self.text += text[: LONGEST_OUTPUT + 1]
        return len(text)


class _Refusal:
    """An import hook that holds even where the system cannot hide files."""

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> None:
        if name.partition(".")[0] in _OFF_LIMITS:
            raise ModuleNotFoundError(f"{name} is ruled out: answers may not use it", name=name)


def _skip(*args: Any, **kwargs: Any) -> None:
    print("(not run while grading)")


def _no_keyboard(prompt: str = "") -> str:
    raise EOFError("input() has no keyboard to read while grading")


def notebook_shell() -> InteractiveShell:
    """An IPython shell whose magics work, but which installs and launches nothing."""
    config = Config({"HistoryManager": {"enabled": False}})
    shell = InteractiveShell.instance(config=config)
    for magic in ("pip", "uv", "conda", "mamba", "micromamba", "matplotlib", "debug", "timeit"):
        shell.register_magic_function(_skip, "line_cell", magic)
    vars(shell).update(system=_skip, getoutput=_skip)
    shell.user_ns.update(exit=sys.exit, quit=sys.exit)
    return shell


class Worker:
    def __init__(self, channel: Channel, namespace: dict[str, Any]) -> None:
        self._channel = channel
        self._namespace = namespace
        self._stand_ins = ExitStack()

    def serve(self) -> None:
        """Answer requests until the judge hangs up."""
        for name in [name for name in sys.modules if name.partition(".")[0] in _OFF_LIMITS]:
            del sys.modules[name]
        sys.meta_path.insert(0, _Refusal())
        builtins.input = _no_keyboard  # type: ignore[assignment]
        # A generator that is given no seed now draws one from `random`, which each request resets.
        vars(numpy.random.bit_generator)["randbits"] = random.getrandbits
        handlers: dict[str, Callable[..., Any]] = {
            "run": self._run,
            "call": self._call,
            "reach": lambda name: sorted(names_reached(self._namespace, name)),
            "stand_in": self._stand_in,
            "stand_down": self._stand_ins.close,
        }
        while True:
            request = self._channel.receive()
            self._answer(handlers[request.pop("do")], request)

    def _answer(self, handler: Callable[..., Any], request: dict[str, Any]) -> None:
        output, process = _Output(), os.getpid()
        fix_randomness()
        with redirect_stdout(output), redirect_stderr(output):
            try:
                outcome = handler(**request)
            except BaseException as error:
                outcome = failure_from(error, self._namespace)
        if os.getpid() != process:  # the student's code forked, and the copy came back here
            os._exit(0)
        reply: dict[str, Any] = {"output": output.text}
        if isinstance(outcome, Observation):
            reply |= {
                "warning": outcome.warning,
                "changed": outcome.changed,
                "solver": outcome.solver,
            }
            outcome = outcome.outcome
        if not isinstance(outcome, Failure):
            try:
                return self._channel.send(reply | {"value": encode(outcome)})
            except (OverflowError, ValueError) as error:
                outcome = failure_from(error, self._namespace)
        self._channel.send(reply | {"failure": dataclasses.asdict(outcome)})

    def _run(self, source: str, file: str, line: int) -> None:
        source = "\n" * (line - 1) + source
        linecache.cache[file] = (len(source), None, source.splitlines(keepends=True), file)
        # A type annotation that cannot be evaluated must not cost the function it is on.
        flags = __future__.annotations.compiler_flag
        exec(compile(ast.parse(source, file), file, "exec", flags), self._namespace)

    def _call(self, name: str, arguments: Any, ruled_out: list[str], most_calls: int | None) -> Any:
        return observe(
            self._namespace, name, decode(arguments, self._function), ruled_out, most_calls
        )

    def _stand_in(self, names: list[str], sources: list[str]) -> None:
        self._stand_ins.enter_context(standing_in(self._namespace, names, sources))

    def _function(self, handle: int | list[Any]) -> Callable[..., Any]:
        """A formula's text and constants, or the number of a function that stays with the judge."""
        if isinstance(handle, list):
            return decode_formula(handle)

        def callback(*args: Any, **kwargs: Any) -> Any:
            self._channel.send({"callback": handle, "arguments": encode((args, kwargs))})
            reply = self._channel.receive()
            if "error" in reply:
                raise getattr(builtins, reply["error"], ValueError)(reply["message"])
            return decode(reply["value"])

        return callback
