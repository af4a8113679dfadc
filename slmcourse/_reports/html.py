"""HTML templates in which every value is escaped: the feedback page and the class report."""

import re
from functools import cache

from jinja2 import Environment, PackageLoader, StrictUndefined, Template
from markupsafe import Markup, escape


def _with_code(text: str) -> Markup:
    """Escape the text, and set what stands between backticks as code."""
    return Markup(re.sub(r"`([^`]+)`", r"<code>\1</code>", str(escape(text))))


@cache
def html_template(name: str, *, decimals: int) -> Template:
    """A template whose filter `points` rounds to `decimals`."""
    environment = Environment(
        loader=PackageLoader("slmcourse._reports"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(code=_with_code, points=lambda value: f"{round(value, decimals):g}")
    return environment.get_template(name)
