"""From a deck's headings and blocks to slides, with their steps, columns and notes."""

import re
from collections.abc import Sequence
from html import escape
from math import ceil
from typing import Any

from docutils import nodes
from sphinx.transforms.post_transforms import SphinxPostTransform

from slmcourse._book.decks.taken import Chapter, Wanted, complain, having
from slmcourse._book.live import division, markup
from slmcourse._book.sources import chapter_of

_PAUSE, _COLUMN, _NOTES = ". . .", "|||", "Notes:"
_MARK = re.compile(r"^[ \t]*(\. \. \.[ \t]*$|\|\|\|[ \t]*$|Notes:)", flags=re.M)
# In pixels, as deck.css lays a slide out.
_WIDTH, _WIDE_COLUMN, _HALF, _HEIGHT = 1168, 680, 564, 550
_LETTER, _LINE, _FORMULA, _GAP = 13, 40, 64, 18

_Blocks = list[nodes.Element]


class Slides(SphinxPostTransform):
    default_priority = 1  # before references and glued numbers are resolved

    def run(self, **_: Any) -> None:
        if not (name := chapter_of(self.env.docname)):
            return
        self.chapter = Chapter(self.env, name, self.env.docname)
        sections = list(self.document.findall(nodes.section))
        if not sections:
            complain("A deck begins with its title, as `# Title`.", (self.env.docname, 1))
        for section in sections[1:]:
            if section.parent is not sections[0]:
                complain("A deck has one `#` title, and a `##` for each slide.", section)
        for block in self.document.children:
            if not isinstance(block, nodes.section | nodes.Invisible):
                complain("Nothing can stand before a deck's title.", block)
        slides = [self._slide(section, section is sections[0]) for section in sections]
        self.document[:] = [node for slide in slides for node in slide]

    def _slide(self, section: nodes.section, is_first: bool) -> list[nodes.Node]:
        unseen = nodes.section | nodes.Invisible
        _, title, *blocks = (b for b in section.children if not isinstance(b, unseen))
        shown, notes = _split_off_notes(blocks)
        body = self._body(shown)
        for aside in having(body, "for-notes"):
            aside.parent.remove(aside)
            notes += aside.children
        spoken = division(*notes, classes="spoken")
        for stray in list(spoken.findall(Wanted)) + list(body.findall(Wanted)):
            complain("{take} must stand on the slide itself, not in a block or the notes.", stray)
            stray.parent.remove(stray)
        for formula in list(body.findall(nodes.math_block)):
            formula.parent.replace(formula, self._equation(formula))
        kind, level = ("title", 1) if is_first else ("plain" if shown else "part", 2)
        return [
            markup(f'<section><div class="sheet {kind}"><h{level}>'),
            nodes.inline("", "", *title.children),
            markup(f"</h{level}>"),
            body,
            markup('<!--footer--></div><aside class="notes">'),
            spoken,
            markup("</aside></section>\n"),
        ]

    def _body(self, blocks: _Blocks) -> nodes.Element:
        columns: list[_Blocks] = [[]]
        for block in blocks:
            if _is(block, _COLUMN):
                if len(columns) == 2:
                    complain("A slide has at most two columns.", block)
                columns.append([])
            else:
                columns[-1].append(block)
        pictured = [any(map(self.chapter.is_figure, column)) for column in columns]
        body = division(classes="body")
        for column, has_picture in zip(columns, pictured, strict=True):
            is_wide = len(columns) == 2 and has_picture and not all(pictured)
            width = _WIDTH if len(columns) == 1 else _WIDE_COLUMN if is_wide else _HALF
            steps = _in_steps(self._filled(column, width))
            body += division(*steps, classes="column" + " wide" * is_wide)
        return body

    def _filled(self, blocks: _Blocks, width: int) -> _Blocks:
        """Figures come last, since they get the room that the rest leaves."""

        def taken(wanted: Wanted, *room: tuple[int, int]) -> nodes.Element:
            try:
                return self.chapter.figure(wanted, *room) if room else self.chapter.text(wanted)
            except ValueError as error:
                complain(f"{wanted['label']} {error}.", wanted)
                return nodes.paragraph()

        figures = [block for block in blocks if self.chapter.is_figure(block)]
        blocks = [taken(b) if isinstance(b, Wanted) and b not in figures else b for b in blocks]
        used = sum(_height(block, width) for block in blocks if not _is(block, _PAUSE))
        room = (width, max(_HEIGHT - used, _LINE) // max(len(figures), 1))
        return [taken(b, room) if isinstance(b, Wanted) else _without_prose(b) for b in blocks]

    def _equation(self, formula: nodes.math_block) -> nodes.Element:
        tex = formula.astext().strip()
        in_steps = formula.get("in_steps") and tex.startswith(r"\begin{aligned}")
        box = division(
            markup(f'<div class="math">\\[{escape(tex)}\\]</div>'),
            classes="equation" + " in-steps" * bool(in_steps),
        )
        if label := formula.get("label"):
            if formula["docname"] != self.chapter.name:
                complain("Only the chapter numbers equations: {take} one from it.", formula)
            link = self.chapter.link("math", "eq", label)
            box += nodes.paragraph("", "", link, classes=["number"])
        return box


def _is(block: nodes.Element, mark: str) -> bool:
    return isinstance(block, nodes.paragraph) and block.rawsource.strip() == mark


def _split_off_notes(blocks: _Blocks) -> tuple[_Blocks, _Blocks]:
    for place, block in enumerate(blocks):
        if isinstance(block, nodes.paragraph) and block.rawsource.startswith(_NOTES):
            block[0] = nodes.Text(block[0].astext().removeprefix(_NOTES).lstrip())
            return blocks[:place], blocks[place:]
        if not (_is(block, _PAUSE) or _is(block, _COLUMN)):
            for paragraph in block.findall(nodes.paragraph):
                if mark := _MARK.search(paragraph.rawsource):
                    complain(f"Set `{mark[1]}` off by empty lines, and do not indent it.", block)
    return blocks, []


def _without_prose(block: nodes.Element) -> nodes.Element:
    """A live figure has the slide to itself. What to try with it goes to the notes."""
    for live in having(block, "live"):
        _, stage, *prompts = live.children
        live[:] = [stage, division(*prompts, classes="for-notes")]
        return division(live, classes="live-room")
    return block


def _height(block: nodes.Element, width: int) -> int:
    """An estimate. A picture shrinks or grows to what is really left."""
    letters = (len(re.sub(r"\\[a-zA-Z]+|[{}_^]", "", p.astext())) for p in _prose(block))
    lines = [ceil(count * _LETTER / width) * _LINE for count in letters]
    lines += [(f.astext().count(r"\\") + 1) * _FORMULA for f in block.findall(nodes.math_block)]
    return sum(lines) + _GAP * len(lines)


def _prose(block: nodes.Element) -> list[nodes.paragraph]:
    return list(block.findall(nodes.paragraph))


def _in_steps(blocks: Sequence[nodes.Element]) -> _Blocks:
    """What follows a pause waits for a key, as do a list's later items and an equation's lines."""
    steps = [division(classes="step")]
    for block in blocks:
        if _is(block, _PAUSE):
            steps.append(division(classes="step fragment"))
            continue
        steps[-1] += block
        parts = block.children if "statement" in block["classes"] else [block]
        for part in [] if block.get("whole") else parts:
            if isinstance(part, nodes.math_block):
                part["in_steps"] = True
            elif isinstance(part, nodes.bullet_list | nodes.enumerated_list):
                for item in list(part.findall(nodes.list_item))[1:]:
                    if item.parent is part:
                        item["classes"].append("fragment")
    return [step for step in steps if step.children]
