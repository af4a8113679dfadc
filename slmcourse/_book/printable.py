"""The built pages as one HTML document, behind a title page and a table of contents."""

import html
import json
import posixpath
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import unquote, urlsplit

import yaml
from bs4 import BeautifulSoup, Tag
from sphinx_external_toc.api import SiteMap
from sphinx_external_toc.parsing import parse_toc_data

from slmcourse._book.sources import Sources
from slmcourse._printing import MATHJAX_ON_PAPER

# Scripts fold the hints and solutions, so without the site's scripts they lie open.
_SCREEN_ONLY = (
    ".headerlink, .deck-link, .notebook-download, .practice-section, .toctree-wrapper, "
    "details.hide, script"
)
_DOCUMENT = """\
<!doctype html>
<html lang="en" data-theme="light">
<meta charset="utf-8">
<title>{title}</title>
<link rel="stylesheet" href="{static}/pygments.css">
<link rel="stylesheet" href="{static}/print.css">
<style>{running_heads}</style>
<script>MathJax = {mathjax}</script>
<script defer src="{static}/mathjax/tex-chtml.js"></script>
<header><p class="title">{title}</p><p>{author}</p><p class="licence">{licence}</p></header>
<nav><p class="title">Contents</p>{contents}</nav>
{articles}
"""


def printable(sources: Sources, site: Path) -> str:
    """Each link in its `nav` is a line of the contents, with its level in `data-depth`."""
    config = yaml.safe_load(sources.others["_config.yml"])
    site_map = parse_toc_data(yaml.safe_load(sources.others["_toc.yml"]))
    order = list(_in_order(site_map, site_map.root.docname))
    numbers = {f"{name}.html": number for number, (name, _, _) in enumerate(order)}
    articles, contents, heads = [], [], []
    for number, (name, depth, part) in enumerate(order):
        article = _article(site, f"{name}.html", numbers)
        articles.append(str(article))
        contents += [f'<p class="part">{html.escape(part)}</p>'] * bool(part)
        contents += _contents(article, depth, with_sections=Path(name).name[0].isdigit())
        head = "".join(f"\\{ord(letter):06x}" for letter in _text(article.h1))  # as CSS escapes
        heads.append(f'@page {article["id"]} {{ @top-right {{ content: "{head}" }} }}')
        heads.append(f"#p{number} {{ page: p{number} }}")
    theme = config.get("sphinx", {}).get("config", {}).get("html_theme_options", {})
    return _DOCUMENT.format(
        title=html.escape(str(config.get("title", ""))),
        author=html.escape(str(config.get("author", ""))),
        licence=theme.get("extra_footer", ""),
        static=(site / "_static").as_uri(),
        running_heads="\n".join(heads),
        mathjax=json.dumps(MATHJAX_ON_PAPER),
        contents="\n".join(contents),
        articles="\n".join(articles),
    )


def _in_order(
    site_map: SiteMap, name: str, depth: int = -1, part: str = ""
) -> Iterator[tuple[str, int, str]]:
    """Each page with its depth, and the caption of the part that it opens."""
    yield name.removesuffix(".md"), max(depth, 0), part
    for tree in site_map[name].subtrees:
        for index, child in enumerate(tree.files()):
            caption = tree.caption if index == 0 else None
            yield from _in_order(site_map, child, depth + 1, caption or "")


def _article(site: Path, page: str, numbers: dict[str, int]) -> Tag:
    """A page's text, with ids that no other page has and links that stay in the document."""
    article = BeautifulSoup((site / page).read_text("utf-8"), "html.parser").article
    assert article is not None
    for element in article.select(_SCREEN_ONLY):
        element.extract()
    for fold in article.select("details"):
        fold["open"] = ""
    for proof in article.select("#proof"):
        proof["class"] = "argument"
    for element in article.select("[id]"):
        element["id"] = f"p{numbers[page]}-{element['id']}"
    article.attrs = {"id": f"p{numbers[page]}"}

    def beside(path: str) -> str:
        return posixpath.normpath(posixpath.join(posixpath.dirname(page), unquote(path)))

    for image in article.select("img[src]"):
        image.attrs.pop("loading", None)
        if not urlsplit(str(image["src"])).scheme:
            image["src"] = (site / beside(urlsplit(str(image["src"])).path)).as_uri()
    for link in article.select("a[href]"):
        url = urlsplit(str(link["href"]))
        if url.scheme:
            continue
        target = numbers.get(beside(url.path) if url.path else page)
        if target is None:  # a download, whose address is a path on this computer
            link.unwrap()
        else:
            link["href"] = f"#p{target}" + (f"-{url.fragment}" if url.fragment else "")
    return article


def _contents(article: Tag, depth: int, *, with_sections: bool) -> list[str]:
    entries = [(article, article.h1, depth)]
    if with_sections:
        headings = article.select("section[id] > h2")
        entries += [(h.parent, h, depth + 1) for h in headings if h.parent]
    return [
        f'<a href="#{place["id"]}" data-depth="{level}">'
        f'<span>{html.escape(_text(heading))}</span><span class="page"></span></a>'
        for place, heading, level in entries
    ]


def _text(heading: Tag | None) -> str:
    return " ".join(heading.get_text().split()) if heading else ""
