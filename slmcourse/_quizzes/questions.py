"""A quiz before it has a format. Every text here is HTML that both systems can show."""

import math
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from string import ascii_uppercase
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from slmcourse._bank.text import as_html

PICTURES = 'src="PICTURES/'  # each format puts its own folder here
_DISPLAY = re.compile(r'(?<=class="math">)\\\[(.*?)\\\](?=</)', re.S)
_CELL = re.compile(r'<(t[hd])(?: style="([^"]*)")?>')
_NOT_IN_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


class Unfit(Exception):
    """Why a text cannot stand in an LMS."""


@dataclass(frozen=True)
class Option:
    text: str
    is_right: bool
    feedback: str


@dataclass(frozen=True)
class Blank:
    label: str
    value: float
    tolerance: float
    slips: Sequence[tuple[float, str]]


@dataclass(frozen=True)
class Step:
    """A text, followed by options or by blanks."""

    text: str
    marks: int
    options: Sequence[Option] = ()
    blanks: Sequence[Blank] = ()


@dataclass(frozen=True)
class Question:
    steps: Sequence[Step]
    working: str
    pictures: Mapping[str, str] = field(default_factory=dict)  # SVG, by the name of its PNG

    @property
    def marks(self) -> int:
        return sum(step.marks for step in self.steps)


@dataclass(frozen=True)
class Group:
    """A student gets one of its questions if they are variants, and otherwise all."""

    name: str
    questions: Sequence[Question]
    are_variants: bool

    @property
    def marks(self) -> int:
        return sum(q.marks for q in (self.questions[:1] if self.are_variants else self.questions))

    @property
    def title(self) -> str:
        marks = f"{self.marks} mark{'s' * (self.marks != 1)}"
        return f"{self.name} ({'draw one' if self.are_variants else 'take all'}, {marks})"


def html(markdown: str, lead: str = "") -> str:
    """`lead` stands in bold before the first words."""
    if found := _NOT_IN_XML.search(markdown):
        raise Unfit(
            f"it has the control character {found[0]!r}, perhaps from a backslash of TeX that "
            "was read as an escape"
        )
    # Canvas does not start MathJax for \[, and neither system has a style for tables.
    text = _DISPLAY.sub(r"$$\1$$", str(as_html(markdown))).strip()
    text = _CELL.sub(r'<\1 style="border:1px solid #999;padding:.2em .7em;\2">', text)
    text = text.replace("<table>", '<table style="border-collapse:collapse;margin:1em 0">')
    if not lead:
        return text
    bold = f"<p><strong>{lead}</strong>"
    return f"{bold} {text[3:]}" if text.startswith("<p>") else f"{bold}</p>{text}"


def line(markdown: str, lead: str = "") -> str:
    """The same, without the paragraph around a text that is only one."""
    text = html(markdown, lead)
    is_one = text.startswith("<p>") and text.endswith("</p>") and text.count("<p>") == 1
    return text[3:-4] if is_one else text


def lettered(options: Iterable[tuple[str, bool, str]]) -> list[Option]:
    """The letters are part of the texts, so a mention of one holds in any order."""
    return [
        Option(line(text, f"{letter}."), is_right, line(why))
        for letter, (text, is_right, why) in zip(ascii_uppercase, options, strict=False)
    ]


def how_to_type(blanks: Sequence[Blank]) -> str:
    """Neither system reads a fraction."""
    places = max(1, *(math.ceil(-math.log10(blank.tolerance) - 1e-9) for blank in blanks))
    return (
        f"<p><em>Type decimals, exact or to {places} place{'s' * (places > 1)}. A fraction is not "
        f"understood: for 1/7, type {1 / 7:.{places}f}.</em></p>"
    )


def add(parent: Element, path: str, text: object = None, /, **attributes: str) -> Element:
    """New elements, each inside the last, as in "name/text". The innermost gets the rest."""
    for tag in path.split("/"):
        parent = ElementTree.SubElement(parent, tag)
    parent.text = None if text is None else str(text)
    parent.attrib.update(attributes)
    return parent


def as_xml(root: Element) -> bytes:
    ElementTree.indent(root)
    return b'<?xml version="1.0" encoding="UTF-8"?>\n' + ElementTree.tostring(root, "utf-8") + b"\n"
