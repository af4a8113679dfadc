"""Look into a student's namespace, and put the course's functions in place of theirs."""

import functools
import warnings
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from types import CodeType, FunctionType
from typing import Any

from slmcourse._kit import EXEMPT


def names_reached(namespace: dict[str, Any], name: str) -> set[str]:
    """The global names that a function mentions, also through its helpers and aliases."""
    names, seen = {name}, set()
    pending = [namespace.get(name)]
    while pending:
        item = pending.pop()
        if id(item) in seen:
            continue
        seen.add(id(item))
        if isinstance(item, CodeType):
            names.update(item.co_names)
            pending += [constant for constant in item.co_consts if isinstance(constant, CodeType)]
            pending += [namespace[used] for used in item.co_names if used in namespace]
        elif isinstance(item, FunctionType) and item.__globals__ is namespace:
            names.add(item.__name__)
            pending += [item.__code__, *(item.__defaults__ or ())]
        elif isinstance(item, functools.partial):
            pending += [item.func, *item.args, *item.keywords.values()]
        elif isinstance(item, type) and item.__module__ == "__main__":
            pending += vars(item).values()
        if callable(item):
            pending.append(getattr(item, "__wrapped__", None))
    return names


@contextmanager
def standing_in(
    namespace: dict[str, Any], names: Collection[str], sources: Sequence[str]
) -> Iterator[None]:
    """Run `sources` apart, and use their functions `names` in place of the student's."""
    course: dict[str, Any] = {"__name__": "course", EXEMPT: True}
    with warnings.catch_warnings(action="ignore"):
        for source in sources:
            exec(compile(source, "<course>", "exec"), course)
    before = dict(namespace)
    replaced = {name: course[name] for name in names}
    for name in names:
        if callable(before.get(name)):
            replaced |= {alias: course[name] for alias in before if before[alias] is before[name]}
    namespace.update(replaced)
    try:
        yield
    finally:
        for name in replaced:
            namespace.pop(name, None)
        namespace.update({name: before[name] for name in replaced if name in before})
