"""HTML templates in which every value is escaped: feedback, class report and marking page."""

import re
from fractions import Fraction
from functools import cache

from jinja2 import Environment, PackageLoader, StrictUndefined, Template
from markupsafe import Markup, escape

from slmcourse._reports.markdown import rendered, rendered_line


def _share(part: float, whole: float) -> str:
    """As a fraction, since rounded thirds would not add up."""
    return str(Fraction(part / whole).limit_denominator(60 if round(part, 2) != part else 16))


def _with_code(text: str) -> Markup:
    """Escape the text, and set what stands between backticks as code."""
    return Markup(re.sub(r"`([^`]+)`", r"<code>\1</code>", str(escape(text))))


@cache
def html_template(name: str, *, decimals: int, package: str = "slmcourse._reports") -> Template:
    """A template whose filter `points` rounds to `decimals`."""
    environment = Environment(
        loader=PackageLoader(package),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(code=_with_code, points=lambda value: f"{round(value, decimals):g}")
    environment.filters.update(markdown=rendered, line=rendered_line, share=_share)
    return environment.get_template(name)
