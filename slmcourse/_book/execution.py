"""Running the pages' cells. Outputs are kept only from a run with no error and no warning."""

import json
import os
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import nbformat
from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import AsyncKernelManager
from myst_nb.core.read import MystMetadataParsingError, read_myst_markdown_notebook
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, CellTimeoutError, DeadKernelError
from nbformat import NotebookNode

from slmcourse._book.sources import Sources, digest
from slmcourse._errors import CourseError
from slmcourse._files import write_atomically
from slmcourse._quick_start import IN_A_KERNEL

_THREAD_LIMITS = ("OMP", "OPENBLAS", "MKL", "NUMBA")
_COLOUR_CODES = re.compile(r"\x1b\[[0-9;]*m")
_MOST_KERNELS = 8  # each holds some hundreds of megabytes


def execute(sources: Sources, copy: Path, outputs: Path) -> None:
    """Run each page whose code has no outputs in `outputs` yet, and store them there."""
    notebooks = {name: _parse(name, text) for name, text in sources.pages.items()}
    with_code = {name: notebook for name, notebook in notebooks.items() if _code_cells(notebook)}
    stored = {name: _stored_at(outputs, notebook) for name, notebook in with_code.items()}
    for outdated in set(outputs.parent.glob("*/*.json")) - set(stored.values()):
        outdated.unlink()
    waiting = [name for name in with_code if not stored[name].is_file()]
    if not waiting:
        return
    # The first import builds a font cache and says so, which would fail a page.
    import matplotlib.font_manager  # noqa: F401

    def run(name: str) -> str | None:
        if problem := _run(notebooks[name], (copy / name).parent, sources):
            return f"{name}, {problem}"
        cells = _code_cells(notebooks[name])
        write_atomically(stored[name], json.dumps([cell.outputs for cell in cells]))
        return None

    with ThreadPoolExecutor(min(os.cpu_count() or 1, _MOST_KERNELS)) as pool:
        problems = [problem for problem in pool.map(run, waiting) if problem]
    if problems:
        raise CourseError("\n\n".join(problems))


def read_executed(text: str, outputs: str) -> NotebookNode:
    """How Sphinx reads a page: as a notebook that holds the stored outputs."""
    notebook = _parse("a page", text)
    if cells := _code_cells(notebook):
        stored = json.loads(_stored_at(Path(outputs), notebook).read_text("utf-8"))
        for count, (cell, results) in enumerate(zip(cells, stored, strict=True), start=1):
            cell.update(outputs=nbformat.from_dict(results), execution_count=count)
        notebook.metadata.language_info = {"name": "python", "pygments_lexer": "ipython3"}
    return notebook


def python_environment(sources: Sources) -> dict[str, str]:
    """The variables for a process that must import the packages that `sources` names."""
    # Prepending site-packages would put it ahead of the standard library.
    own = [str(path.parent) for path in sources.packages.values()]
    search = [folder for folder in reversed(own) if folder not in sys.path[1:]]
    inherited = {k: v for k, v in os.environ.items() if k not in ("MPLBACKEND", "PYTHONWARNINGS")}
    return (
        inherited
        | {f"{library}_NUM_THREADS": "1" for library in _THREAD_LIMITS}
        | {"PYTHONPATH": os.pathsep.join(filter(None, [*search, os.environ.get("PYTHONPATH")]))}
        | {"PYTHONHASHSEED": "0", "PYTHONUTF8": "1"}
    )


def _parse(name: str, text: str) -> NotebookNode:
    if not text.strip():
        raise CourseError(f"{name} is empty.")
    try:
        return read_myst_markdown_notebook(text, add_source_map=True)
    except MystMetadataParsingError as error:
        raise CourseError(f"{name}: {error}") from None


def _code_cells(notebook: NotebookNode) -> list[NotebookNode]:
    return [cell for cell in notebook.cells if cell.cell_type == "code"]


def _stored_at(outputs: Path, notebook: NotebookNode) -> Path:
    return outputs / f"{digest([cell.source for cell in _code_cells(notebook)])}.json"


def _run(notebook: NotebookNode, folder: Path, sources: Sources) -> str | None:
    """Fill in the outputs. Returns the first problem, with its cell."""
    lines = dict(zip(map(id, notebook.cells), notebook.metadata.source_map, strict=True))
    with TemporaryDirectory() as scratch:
        client = NotebookClient(
            notebook,
            km=_kernel_manager(Path(scratch)),
            timeout=sources.cell_seconds,
            startup_timeout=180,
            force_raise_errors=True,
            coalesce_streams=True,
            extra_arguments=[f"--IPKernelApp.exec_lines={IN_A_KERNEL}"],
        )
        start: dict[str, Any] = {
            "cwd": folder,
            "env": python_environment(sources) | {"IPYTHONDIR": scratch},
            "stderr": subprocess.DEVNULL,  # what a cell writes there comes back as its output
        }
        with client.setup_kernel(cleanup_kc=True, **start):
            for number, cell in enumerate(_code_cells(notebook), start=1):
                if problem := _run_cell(client, cell):
                    return f"code cell {number} (line {lines[id(cell)]}), {problem}"
    return None


def _run_cell(client: NotebookClient, cell: NotebookNode) -> str | None:
    if client.skip_cells_with_tag in cell.metadata.get("tags", ()):
        return f"is tagged {client.skip_cells_with_tag}, but every cell of the book must run."
    try:
        client.execute_cell(cell, client.nb.cells.index(cell))
    except CellExecutionError:
        lines = [line for output in cell.outputs for line in output.get("traceback", ())]
        return "failed:\n" + _COLOUR_CODES.sub("", "\n".join(lines))
    except CellTimeoutError:
        return f"ran over {client.timeout} s (execute.timeout in _config.yml):\n{cell.source}"
    except DeadKernelError:
        return f"ended its Python process:\n{cell.source}"
    warned = "".join(output.text for output in cell.outputs if output.get("name") == "stderr")
    return f"gave a warning:\n{warned}" if warned else None


def _kernel_manager(scratch: Path) -> AsyncKernelManager:
    # With no folders to search, the kernel is this Python, not one that the user has registered.
    manager = AsyncKernelManager(kernel_spec_manager=KernelSpecManager(kernel_dirs=[]))
    manager.connection_file = str(scratch / "kernel.json")
    if sys.platform != "win32":  # kernels that start together would race for TCP ports
        manager.transport, manager.ip = "ipc", str(scratch / "kernel")
    return manager
