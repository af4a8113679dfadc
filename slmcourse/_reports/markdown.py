"""Markdown with formulas, as HTML that can do nothing: no script, and no request."""

import html
import re
from contextlib import suppress
from functools import cache, lru_cache
from typing import Any

from markupsafe import Markup

_LONGEST_FORMULA = 2000
_PICTURE = re.compile(r"data:image/(png|jpeg|gif|webp);base64,[A-Za-z0-9+/=]+")
_TAGS = """a blockquote br code details em h4 hr img li ol p pre s span strong summary table tbody
    td th thead tr ul math mfrac mi mn mo mover mpadded mphantom mroot mrow mspace msqrt
    mstyle msub msubsup msup mtable mtd mtext mtr munder munderover"""
_ATTRIBUTES = {
    "a": {"href"}, "img": {"src", "alt"}, "ol": {"start"}, "math": {"display"},
    "mi": {"mathvariant"},
    "mo": {"stretchy", "fence", "form", "accent"}, "mspace": {"width"},
    "mfrac": {"linethickness"},    "mover": {"accent"}, "mstyle": {"displaystyle"},
}  # fmt: skip


@lru_cache(maxsize=64)
def rendered(text: str, *, is_trusted: bool = False) -> Markup:
    """Only the instructor's own text may hold links and HTML. Other tags stay as text."""
    import nh3

    def checked(tag: str, name: str, value: str) -> str | None:
        is_allowed = (
            bool(_PICTURE.fullmatch(value)) if name == "src" else not value.startswith("data:")
        )
        return value if is_allowed else None

    page = re.sub(r"<(/?)h[1-6]>", r"<\1strong>", _parser(is_trusted).render(text))
    tags, schemes = (
        set(_TAGS.split()) - (set() if is_trusted else {"a"}),
        {"http", "https", "file", "data"},
    )
    return Markup(
        nh3.clean(page, tags, attributes=_ATTRIBUTES, attribute_filter=checked, url_schemes=schemes)
    )


def rendered_line(text: str) -> Markup:
    return Markup(re.sub(r"</?p>", "", rendered(text)).strip())


@cache
def _parser(is_trusted: bool) -> Any:
    from markdown_it import MarkdownIt
    from mdit_py_plugins.amsmath import amsmath_plugin
    from mdit_py_plugins.dollarmath import dollarmath_plugin

    parser = MarkdownIt("js-default", {"html": is_trusted})
    # As in Jupyter, a formula may have spaces inside its dollars. "$5 or $6" is none.
    parser.use(
        dollarmath_plugin,
        allow_digits=False,
        double_inline=True,
        renderer=lambda tex, options: _formula(tex, options["display_mode"]),
    )
    parser.use(amsmath_plugin, renderer=lambda tex: _formula(tex, True))
    draw = parser.renderer.image  # type: ignore[attr-defined]

    def picture(renderer: Any, tokens: Any, index: int, options: Any, env: Any) -> str:
        token = tokens[index]
        if _PICTURE.fullmatch(token.attrs["src"]):
            return draw(tokens, index, options, env)
        return html.escape(f"[a picture that is not in the notebook: {token.content}]")

    parser.add_render_rule("image", picture)
    return parser


@lru_cache(maxsize=4096)
def _formula(tex: str, is_display: bool) -> str:
    from latex2mathml.converter import convert

    # The converter passes the contents of \text through, and expands macros without a limit.
    if len(tex) <= _LONGEST_FORMULA and not re.search(r"\\(\w*command|def|newenv)", tex):
        safe = re.sub(r"\\text\w*\{[^}]*\}", lambda m: re.sub("<", "‹", m[0]), tex)
        with suppress(Exception):  # it has many errors of its own for broken TeX
            return convert(safe, display="block" if is_display else "inline")
    return f"<code>{html.escape(tex)}</code>"
