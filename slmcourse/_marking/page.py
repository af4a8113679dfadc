"""The one page of the server and of the packets: a single file, which asks for no other."""

import secrets
from pathlib import Path
from typing import Any

from markupsafe import Markup

from slmcourse._reports.html import html_template

_TEMPLATES = Path(__file__).parent / "templates"


def marking_page(data: dict[str, Any]) -> str:
    def own(*names: str) -> Markup:
        return Markup("\n".join((_TEMPLATES / name).read_text("utf-8") for name in names))

    store = "packet.js" if data.get("packet") else "server.js"
    script = own(store, "marks.js", "view.js", "controls.js")
    return html_template("page.html", decimals=2, package="slmcourse._marking").render(
        data=data, style=own("page.css"), script=script, nonce=secrets.token_hex(16)
    )
