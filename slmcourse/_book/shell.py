"""IPython without a kernel around it, which gives a cell's outputs as a notebook stores them."""

import os
import sys
from pathlib import Path
from typing import Any, TextIO

import matplotlib.pyplot as plt
from IPython.core.displayhook import DisplayHook
from IPython.core.displaypub import DisplayPublisher
from IPython.core.formatters import BaseFormatter
from IPython.core.interactiveshell import InteractiveShell
from matplotlib.figure import Figure
from traitlets.config import Config

from slmcourse._book import hall_figures

Output = dict[str, Any]


class _Result(DisplayHook):
    shell: Any

    def write_output_prompt(self) -> None:
        """The page numbers no cell."""

    def write_format_data(self, format_dict: Any, md_dict: Any = None) -> None:
        self.shell.add(
            "execute_result",
            data=format_dict,
            metadata=md_dict or {},
            execution_count=self.prompt_count,
        )


class _Display(DisplayPublisher):
    def publish(self, data: Any, metadata: Any = None, *_: Any, **options: Any) -> None:
        name = (options.get("transient") or {}).get("display_id")
        if options.get("update"):
            self.shell.named.get(name, {}).update(data=data, metadata=metadata or {})
        else:
            self.shell.named[name] = self.shell.add(
                "display_data", data=data, metadata=metadata or {}
            )

    def clear_output(self, wait: bool = False) -> None:
        self.shell.collect_streams()
        self.shell.outputs.clear()


class Shell(InteractiveShell):
    """There can be one in a process, whose standard streams it takes over."""

    outputs: list[Output]
    named: dict[str | None, Output]  # by display id, for later updates
    streams: dict[str, TextIO]

    @classmethod
    def start(cls, scratch: Path) -> "Shell":
        shell: Any = cls.instance(
            config=Config(HistoryManager={"enabled": False}),
            ipython_dir=str(scratch),
            colors="nocolor",
            displayhook_class=_Result,
            display_pub_class=_Display,
        )
        shell.outputs, shell.named, shell.streams = [], {}, {}
        # By descriptor, so that what compiled code and other programs print is caught too.
        for descriptor, name in enumerate(("stdout", "stderr"), start=1):
            with (scratch / name).open("wb") as file:
                os.dup2(file.fileno(), descriptor)
            shell.streams[name] = (scratch / name).open(encoding="utf-8", errors="replace")
        shell.enable_matplotlib("inline")
        plt.uninstall_repl_displayhook()  # it draws each figure once more, for a window
        for_decks = BaseFormatter(format_type=hall_figures.MIME, parent=shell.display_formatter)
        for_decks.for_type(Figure, hall_figures.stored)
        shell.display_formatter.formatters[hall_figures.MIME] = for_decks
        return shell

    def run(self, source: str) -> list[Output]:
        self.outputs = []
        result = self.run_cell(source, store_history=True)
        self.collect_streams()
        if not result.success and all(o["output_type"] != "error" for o in self.outputs):
            self.add("error", traceback=[repr(result.error_before_exec or result.error_in_exec)])
        return self.outputs

    def add(self, kind: str, **fields: Any) -> Output:
        self.collect_streams()
        self.outputs.append({"output_type": kind, **fields})
        return self.outputs[-1]

    def collect_streams(self) -> None:
        for name, file in self.streams.items():
            getattr(sys, name).flush()
            if text := file.read():
                self.outputs.append({"output_type": "stream", "name": name, "text": text})

    def enable_gui(self, gui: str | None = None) -> None:
        """Inline figures need no event loop."""

    def _showtraceback(self, etype: Any, evalue: Any, stb: list[str]) -> None:
        self.add("error", traceback=stb)
