"""What a deck takes from its chapter: figures, equations, statements and quick checks."""

import re
from base64 import b64encode
from collections.abc import Iterator
from html import escape
from pathlib import Path
from string import ascii_uppercase
from typing import Any, ClassVar

from docutils import nodes
from docutils.parsers.rst import directives
from sphinx import addnodes
from sphinx.environment import BuildEnvironment
from sphinx.util import docname_join, logging
from sphinx.util.docutils import SphinxDirective

from slmcourse._book import hall_figures
from slmcourse._book.live import division
from slmcourse._book.sources import chapter_of, digest
from slmcourse._files import write_atomically

_LAST_STOP = re.compile(r"(?<!\\)(?<!\\right)[,.;](?=\s*(\\end\{\w+\}\s*)*$)")


class Wanted(nodes.General, nodes.Element):
    """Stands for a part of the chapter, which may be read after the deck."""


class Drawing(nodes.General, nodes.Element):
    """A stored figure. It is drawn as its page is written, which several processes do at once."""


def write_drawing(writer: Any, node: Drawing) -> None:
    wish = (node["stored"].read_bytes(), node["room"], node["panel"])
    kept = node["stored"].with_name(f"{digest(*wish)}.svg")
    try:
        if not kept.is_file():
            write_atomically(kept, hall_figures.drawn(*wish))
        address = f"data:image/svg+xml;base64,{b64encode(kept.read_bytes()).decode()}"
        writer.body.append(f'<img alt="{escape(node["alt"])}" src="{address}">')
    except ValueError as error:
        complain(f"{node['label']} {error}.", node)
    raise nodes.SkipNode


def complain(message: str, where: Any) -> None:
    logging.getLogger(__name__).warning(message, location=where)


class Take(SphinxDirective):
    required_arguments = 1
    option_spec: ClassVar = {"panel": directives.positive_int, "whole": directives.flag}

    def run(self) -> list[nodes.Node]:
        if not chapter_of(self.env.docname):
            raise self.error("Only a deck in book/slides/ can take from a chapter.")
        panel, whole = self.options.get("panel"), "whole" in self.options
        wanted = Wanted(label=self.arguments[0], panel=panel, whole=whole)
        self.set_source_info(wanted)
        return [wanted]


def having(root: nodes.Element, name: str) -> list[nodes.container]:
    return [box for box in root.findall(nodes.container) if name in box["classes"]]


class Chapter:
    """Its parts by their labels. Quick check 2 has the label `check-2`."""

    def __init__(self, env: BuildEnvironment, name: str, deck: str) -> None:
        self.env, self.name, self.deck = env, name, deck
        self.parts = dict(self._labelled(env.get_doctree(name)))

    def _labelled(self, tree: nodes.document) -> Iterator[tuple[str, nodes.Element]]:
        for node in tree.findall(nodes.Element):
            if isinstance(node, nodes.figure):
                yield from ((name, node) for name in node["names"])
            elif node.get("label") and (isinstance(node, nodes.math_block) or _is_statement(node)):
                yield node["label"], node
        for number, quiz in enumerate(having(tree, "quiz"), start=1):
            yield f"check-{number}", quiz

    def is_figure(self, node: nodes.Node) -> bool:
        return isinstance(node, Wanted) and isinstance(self.parts.get(node["label"]), nodes.figure)

    def find(self, wanted: Wanted) -> nodes.Element:
        from rapidfuzz.process import extractOne

        if (label := wanted["label"]) not in self.parts:
            nearest = extractOne(label, list(self.parts))
            hint = f". The nearest is {nearest[0]}" if nearest else ""
            raise ValueError(f"is no figure, equation, statement or check of {self.name}.md{hint}")
        if wanted["panel"] and not self.is_figure(wanted):
            raise ValueError("is no figure, so it has no panels")
        return self.parts[label]

    def text(self, wanted: Wanted) -> nodes.Element:
        part = self._copy(self.find(wanted))
        if isinstance(part, nodes.math_block):  # without the punctuation of the book's sentence
            part[:] = [nodes.Text(_LAST_STOP.sub("", part.astext()))]
        elif _is_statement(part):
            part = self._statement(part)
        elif isinstance(part, nodes.container):
            part = _quick_check(part)
        part["whole"] = wanted["whole"]
        return part

    def figure(self, wanted: Wanted, room: tuple[int, int]) -> nodes.Element:
        figure, panel = self.find(wanted), wanted["panel"]
        image = next(figure.findall(nodes.image), None)
        source = Path(self.env.config.slm_figures, digest(wanted["label"]))
        if not ("nb_element" in figure.parent and source.is_file()):  # not from matplotlib
            if panel or image is None:
                raise ValueError("has no picture" if image is None else "cannot be split")
            return division(self._copy(image), classes="picture")
        alt = f"Panel {panel} of this figure: " * bool(panel) + (image or {}).get("alt", "")
        drawing = Drawing(label=wanted["label"], stored=source, room=room, panel=panel, alt=alt)
        drawing.source, drawing.line = wanted.source, wanted.line
        return division(drawing, classes="picture")

    def link(self, domain: str, kind: str, label: str) -> nodes.Node:
        """A reference, which Sphinx resolves to the book's number."""
        target = {"refdomain": domain, "reftype": kind, "reftarget": label, "refdoc": self.deck}
        return addnodes.pending_xref("", nodes.inline("", label), refexplicit=False, **target)

    def _copy(self, part: nodes.Element) -> Any:
        copy = part.deepcopy()
        for node in copy.findall(nodes.Element):
            node["ids"] = []
            if isinstance(node, addnodes.pending_xref):
                node["refdoc"] = self.deck
                if node["reftype"] == "doc":
                    node["reftarget"] = "/" + docname_join(self.name, node["reftarget"])
        return copy

    def _statement(self, statement: nodes.Element) -> nodes.Element:
        *titles, content = statement.children
        name = [word for title in titles for word in title.children]
        number = self.link("prf", "ref", statement["label"])
        heading = nodes.paragraph("", "", number, nodes.Text(" "), *name, classes=["name"])
        return division(heading, *content.children, classes="statement")


def _is_statement(node: nodes.Element) -> bool:
    return type(node).__module__ == "sphinx_proof.nodes"


def _quick_check(quiz: nodes.Element) -> nodes.Element:
    """The next key marks the answer and gives its reason. The others' reasons go to the notes."""
    [question] = having(quiz, "quiz-question")
    del question[0][:2]  # its number in the chapter
    options = nodes.enumerated_list(classes=["options"])
    answer, reasons = division(classes="answer fragment"), division(classes="for-notes")
    pairs = zip(having(quiz, "quiz-text"), having(quiz, "quiz-why"), strict=True)
    for letter, (text, why) in zip(ascii_uppercase, pairs, strict=False):
        right = why[0][0].astext() == "Right."
        why[0][0] = nodes.strong(text=f"{letter} is {'right' if right else 'wrong'}.")
        options += nodes.list_item("", *text.children, classes=["right"] * right)
        (answer if right else reasons).extend(why.children)
    return division(*question.children, options, answer, reasons, classes="check")
