"""The bar that long work shows on a terminal. A pipe or a file gets nothing of it."""

import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import TypeVar

_Item = TypeVar("_Item")


@contextmanager
def progress(what: str, total: int | None = None) -> Iterator[Callable[[int], None]]:
    """Gives a function to tell how much is done. Without a `total`, the bar only shows life."""
    from rich.console import Console

    console = Console(file=sys.stderr)
    if total == 0 or not console.is_terminal:
        yield lambda done: None
        return
    from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeElapsedColumn

    words = TextColumn("{task.description}", markup=False)
    with Progress(
        *(words, BarColumn(), TaskProgressColumn(), TimeElapsedColumn()),
        console=console,
        transient=True,
        redirect_stdout=sys.stdout.isatty(),
        refresh_per_second=4,
    ) as bar:
        task = bar.add_task(what, total=total)
        yield lambda done: bar.update(task, completed=done)


def tracked(what: str, items: Iterable[_Item], total: int) -> Iterator[_Item]:
    with progress(what, total) as tell:
        for done, item in enumerate(items, 1):
            yield item
            tell(done)
