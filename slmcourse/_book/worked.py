"""Pages for the worked solutions that a build is handed. It never looks for any itself."""

import re
from collections.abc import Mapping
from dataclasses import replace
from typing import TYPE_CHECKING

import yaml

from slmcourse._book.sources import Sources

if TYPE_CHECKING:
    from slmcourse._assignments.worked import Worked

PREFIX = "book/worked-"  # a name that began with the assignment's number would make it a chapter
_FENCED = r"(?P<fence>^[ \t]*(?P<ticks>`{3,}).*?^[ \t]*(?P=ticks)[ \t]*$)"
_SPECIAL = re.compile(
    _FENCED
    + r"|\]\(book:(?P<page>[^)\s#]*)(?P<anchor>[^)\s]*)\)"
    + r"|^#{1,6} +(?P<heading>[^\n]*)"
    + r"|(?P<formula>^[ \t]*\$\$.+?\$\$)",
    flags=re.M | re.S,
)


def with_worked(sources: Sources, worked: "Mapping[str, Worked]") -> Sources:
    if not worked:
        return sources
    toc = yaml.safe_load(sources.others["_toc.yml"])
    entries = [{"file": PREFIX + name, "title": name} for name in worked]
    if "parts" in toc:
        toc["parts"].append({"caption": "Worked solutions", "chapters": entries})
    else:
        toc.setdefault("chapters", []).extend(entries)
    pages = {f"{PREFIX}{name}.md": _page(name, solution) for name, solution in worked.items()}
    others = sources.others | {"_toc.yml": yaml.safe_dump(toc).encode()}
    return replace(sources, pages=sources.pages | pages, others=others)


def _page(name: str, worked: "Worked") -> str:
    blocks = [f"# {worked.title}", f"This is the worked solution of `{name}`."]
    blocks.append(_as_myst(worked.opening))
    for step in worked.steps.values():
        blocks += [f"## {step.title}", _as_myst(step.statement)]
        blocks += ["```{rubric} Answer\n```", _as_myst(step.answer)]
        if step.explanation:
            blocks += ["```{rubric} Explanation\n```", _as_myst(step.explanation)]
    return "\n\n".join(filter(None, blocks)) + "\n"


def _as_myst(text: str) -> str:
    """From a notebook's Markdown, in which a displayed formula needs no empty lines around it."""

    def translated(found: re.Match[str]) -> str:
        if found["page"] is not None:
            return f"]({found['page']}.html{found['anchor']}){{.external}}"
        if found["heading"]:
            return f"\n**{found['heading'].strip()}**\n"
        return f"\n{found[0]}\n\n" if found["formula"] else found[0]

    return _SPECIAL.sub(translated, text)
