"""A problem's texts: filling in the numbers, and Markdown as HTML for MathJax."""

import inspect
import re
from collections.abc import Callable
from functools import cache
from html import escape
from numbers import Real
from typing import Any

from markupsafe import Markup

from slmcourse.problems._tex import tex

GAP = re.compile(r"<<(.+?)>>", re.S)
FORMULA = re.compile(r"(?<!\\)(\$\$?)(.+?)(?<!\\)\1", re.S)
_DOLLARS = re.compile(r"(?<!\\)\$\$?")
_OPERATOR = re.compile(r"(?:[-+/]|\\cdot|\\times)\s*$")


def filled(text: str, value_of: Callable[[str], Any]) -> str:
    pieces = _pieces(text)
    done = pieces[0]
    for expression, after in zip(pieces[1::2], pieces[2::2], strict=True):
        done += _set(value_of(expression), done, after) + after
    # On one line, so that a line of a formula cannot be taken for an item of a list.
    return FORMULA.sub(lambda m: m[1] + re.sub(r"\s*\n\s*", " ", m[2]).strip(" ") + m[1], done)


@cache
def _pieces(text: str) -> list[str]:
    # Not inspect.cleandoc alone, which would hide the tab of a "\top" that lacks its r.
    return GAP.split(inspect.cleandoc(text.replace("\t", "\0")).replace("\0", "\t"))


def _set(value: Any, before: str, after: str) -> str:
    """A value in its place, with the brackets that its neighbours call for."""
    text = tex(value)
    if isinstance(value, str):
        return text
    if len(_DOLLARS.findall(before)) % 2 == 0:
        if not text.isdecimal():
            return f"${text}$"
        would_open_a_list = before.rstrip(" ").endswith("\n") and after.startswith((".", ")"))
        return text + "\\" * would_open_a_list
    if before.endswith(("^", "_", r"\sqrt")):
        return f"{{{text}}}"
    is_negative, is_plain = text.startswith("-"), text.replace(".", "").isdecimal()
    if isinstance(value, Real) and (
        (is_negative and _OPERATOR.search(before[-12:]))
        or (not is_plain and after.startswith("^"))
        or before[-1].isdigit()
    ):
        return f"({text})"
    return text


@cache
def _parser() -> Any:
    from markdown_it import MarkdownIt
    from mdit_py_plugins.dollarmath import dollarmath_plugin

    def rule(form: str) -> Any:
        return lambda self, tokens, i, *_: form.format(escape(tokens[i].content, quote=False))

    parser = MarkdownIt("js-default", {"typographer": True}).disable("replacements")
    parser.use(dollarmath_plugin, double_inline=True, allow_labels=False)
    parser.add_render_rule("math_inline", rule(r'<span class="math">\({}\)</span>'))
    parser.add_render_rule("math_inline_double", rule(r'<span class="math">\[{}\]</span>'))
    parser.add_render_rule("math_block", rule(r'<div class="math">\[{}\]</div>'))
    return parser


def as_html(text: str) -> Markup:
    r"""Formulas stand in \( \) or \[ \], inside an element of the class math."""
    return Markup(_parser().render(text))


def as_line(text: str) -> Markup:
    """The same without a paragraph around it."""
    return Markup(_parser().renderInline(text))
