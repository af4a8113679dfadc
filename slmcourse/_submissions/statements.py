"""Split a code cell into statements, so that one that fails costs none of the others."""

import ast
import re
import symtable
import threading
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

_WRAPPING_MAGIC = re.compile(r"\A(\s*)%%(time|capture|prun)\b.*")
_BARE_MAGIC = re.compile(r"\A(\s*)((?:run|pip|cd|load_ext) +[\w.%-].*\s*)\Z")  # a kernel adds the %
_PARSING = threading.Lock()  # before Python 3.11.8, two threads in ast.parse can break it


@dataclass(frozen=True)
class Statement:
    source: str
    line: int
    binds: frozenset[str]
    reads: frozenset[str]
    is_definition: bool  # of a function, or an import
    is_stub: bool
    is_open_ended: bool  # a function whose last statement is no `return`
    file: str = ""

    @property
    def is_import(self) -> bool:
        return self.source.startswith(("import ", "from "))

    @property
    def may_bind_anything(self) -> bool:
        """A magic, `exec` or `import *`: its text does not show what it defines."""
        has_star = re.search(r"\bimport\s*\*", self.source)
        is_magic = "get_ipython" in self.reads and not re.search(
            "_magic.'(load_ext|config)", self.source
        )
        return bool(has_star or is_magic or "exec" in self.reads)

    def imports_quietly(self, names: set[str]) -> bool:
        """Whether it may have failed to bring these names in, with the error swallowed."""
        is_guarded = self.source.startswith("try") and "import" in self.source
        return bool(names and "_magic('run'" in self.source) or (
            is_guarded and bool(self.binds & names)
        )

    def request(self) -> dict[str, Any]:
        return {"do": "run", "source": self.source, "file": self.file, "line": self.line}


@dataclass(frozen=True)
class Code:
    statements: tuple[Statement, ...] = ()
    syntax_error: tuple[int, str] | None = None  # the line and the message

    @property
    def binds(self) -> set[str]:
        return {name for statement in self.statements for name in statement.binds}

    @property
    def answers(self) -> set[str]:
        """The names that it binds to something other than a stub."""
        return {name for s in self.statements if not s.is_stub for name in s.binds}


@lru_cache(maxsize=256)
def parse(source: str) -> Code:
    with _PARSING:
        try:
            try:
                return _split(source)
            except SyntaxError:
                return _split(_without_magics(source))
        except SyntaxError as error:
            return Code(syntax_error=(error.lineno or 1, error.msg))
        except (ValueError, RecursionError, MemoryError):
            return Code(syntax_error=(1, "Python cannot read this cell"))


def _without_magics(source: str) -> str:
    from IPython.core.inputtransformer2 import TransformerManager

    source = _BARE_MAGIC.sub(r"\1%\2", _WRAPPING_MAGIC.sub(r"\1", source))
    blank_lines = source[: len(source) - len(source.lstrip())].count("\n")
    try:
        return "\n" * blank_lines + TransformerManager().transform_cell(source)
    except Exception:  # its tokeniser has errors of its own for broken code
        return source


def _split(source: str) -> Code:
    tree = ast.parse(source)
    compile(tree, "<cell>", "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT)  # a stray `return` shows here
    spans: list[tuple[int, int, ast.stmt]] = []
    for node in tree.body:
        first = min(part.lineno for part in (node, *getattr(node, "decorator_list", ())))
        if spans and first <= spans[-1][1]:  # after a semicolon
            first = spans.pop()[0]
        spans.append((first, node.end_lineno or first, node))
    lines = source.split("\n")
    statements = (_statement("\n".join(lines[a - 1 : b]), a, node) for a, b, node in spans)
    return Code(tuple(statements))


def _statement(source: str, line: int, node: ast.stmt) -> Statement:
    table = symtable.symtable(source, "<cell>", "exec")
    binds = [s.get_name() for s in table.get_symbols() if s.is_assigned() or s.is_imported()]
    reads = frozenset(_globals_read(table))
    is_open_ended = isinstance(node, ast.FunctionDef) and not isinstance(node.body[-1], ast.Return)
    is_definition = isinstance(node, ast.FunctionDef | ast.Import | ast.ImportFrom)
    return Statement(
        source, line, frozenset(binds), reads, is_definition, _is_stub(node), is_open_ended
    )


def _globals_read(table: symtable.SymbolTable) -> Iterator[str]:
    yield from (s.get_name() for s in table.get_symbols() if s.is_referenced() and s.is_global())
    for child in table.get_children():
        yield from _globals_read(child)


def _is_stub(node: ast.stmt) -> bool:
    if not isinstance(node, ast.FunctionDef):
        return False
    body = node.body[1:] if ast.get_docstring(node) is not None else node.body
    return len(body) == 1 and ast.unparse(body[0]).startswith("raise NotImplementedError")
