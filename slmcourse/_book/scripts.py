"""The modules of book/_static/live/, joined into classic scripts for the pages that need them.

Browsers refuse module scripts in a page opened from a file, and the book must work there.
"""

import re
from pathlib import Path

from sphinx.application import Sphinx

from slmcourse._files import write_atomically

_IMPORT = re.compile(r'^import (\{[^}]*\}) from "\./([\w-]+)\.js";$', flags=re.M)
_EXPORT = re.compile(r"^export ((?:function|class|const) (\w+))", flags=re.M)


def bundle(folder: Path, entry: str) -> str:
    """The module `entry` after all that it imports, each in a scope of its own."""
    scopes: dict[str, str] = {}

    def include(name: str) -> None:
        source = (folder / f"{name}.js").read_text("utf-8")
        for _, needed in _IMPORT.findall(source):
            if needed not in scopes:
                include(needed)
        exported = ", ".join(match[2] for match in _EXPORT.finditer(source))
        body = _EXPORT.sub(r"\1", _IMPORT.sub(r'const \1 = modules["\2"];', source))
        scopes[name] = f'modules["{name}"] = (() => {{\n{body}return {{ {exported} }};\n}})();\n'

    include(entry)
    return '"use strict";\n{\nconst modules = {};\n' + "".join(scopes.values()) + "}\n"


def write_bundle(app: Sphinx, entry: str) -> str:
    """Returns its path within the site's _static."""
    script = f"live/{entry}.bundle.js"
    text = bundle(Path(app.srcdir, "book", "_static", "live"), entry)
    write_atomically(Path(app.outdir, "_static", script), text)
    return script


def add_to_page(app: Sphinx, entry: str, style: str) -> None:
    """Have the page that is being written load a module and a style sheet."""
    app.add_js_file(write_bundle(app, entry), loading_method="defer")
    app.add_css_file(f"live/{style}.css", priority=900)
