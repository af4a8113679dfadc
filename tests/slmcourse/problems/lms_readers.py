"""Quizzes read back with other people's parsers, and marked as each LMS marks them."""

import html
import io
import re
import zipfile
from decimal import ROUND_DOWN, ROUND_HALF_UP, Decimal
from fractions import Fraction
from itertools import islice
from xml.etree import ElementTree

import pytest
import qti2latex as qti
from moodle_xml_parser.parser import parse_bytes

from slmcourse._bank.drawing import distinct
from slmcourse._bank.text import as_html, as_line

SEED = "a seed for the tests"
# moodle-xml-parser takes every brace of TeX for a gap, so the gaps are read by Moodle's own rules:
# a backslash protects ~, # and }, and entities are decoded once, before \} and \# are.
GAP = re.compile(r"\{(\d*):(NUMERICAL|MCV):(.*?)(?<!\\)\}", re.S)
ALTERNATIVE = re.compile(r"(=|%0%)(.+?)(?:(?<!\\)#(.*))?", re.S)
NUMBER = r"-?\d+\.?\d*(?:e[-+]?\d+)?"


def seen(markup):
    """What a reader sees, without what the formats may write differently."""
    text = html.unescape(re.sub(r"<[^>]*>", "", str(markup))).replace(r"\rbrace", r"\}")
    return re.sub(r"\\([][\s]|$)|\$\$|[\s~∼]", "", text)


def typed(value):
    """Three places, rounded or cut off, and many."""
    exact = Decimal(f"{float(value):.9f}")
    return [exact, *(exact.quantize(Decimal("0.001"), way) for way in (ROUND_HALF_UP, ROUND_DOWN))]


def instance_behind(problem, text, last):
    """The instance for quizzes whose statement, picture and first prompts stand in the text."""
    shown = seen(text)
    for draw in islice(distinct(problem, "quiz", f"{SEED}/q"), 500):
        instance = draw.instance
        parts = instance.parts[: last + 1]
        texts = [instance.statement, *(t for p in parts for t in (p.prompt, *p.options))]
        alt = html.escape(instance.figure.alt) if instance.figure else ""
        if alt in text and all(seen(as_html(each)) in shown for each in texts):
            return instance
    pytest.fail(f"No instance of {problem.id} is {text}")


def gaps_of(text):
    def unescaped(piece):
        return html.unescape(piece).replace(r"\}", "}").replace(r"\#", "#")

    gaps = []
    for weight, _, inside in GAP.findall(text):
        found = [ALTERNATIVE.fullmatch(piece) for piece in re.split(r"(?<!\\)~", inside)]
        gaps.append(
            (int(weight), [(f[1] == "=", unescaped(f[2]), unescaped(f[3] or "")) for f in found])
        )
    return gaps


def read_moodle(content):
    """By category: each question's text, its gaps with their weights, and its working."""
    parsed, categories = parse_bytes(content), {}
    choices, clozes = iter(parsed["multichoice"]), iter(parsed["cloze"])
    for element in ElementTree.fromstring(content):
        if element.get("type") == "category":
            questions = categories[element.findtext("category/text")] = []
            continue
        text = element.findtext("questiontext/text")
        if element.get("type") == "cloze":
            assert next(clozes).name == element.findtext("name/text")
            gaps = gaps_of(text)
        else:
            choice = next(choices)
            assert choice.single and not choice.shuffle_answers
            answers = zip(choice.options, element.findall("answer"), strict=True)
            options = [
                (
                    {0: False, 100: True}[o.score_fraction],
                    a.findtext("text"),
                    a.findtext("feedback/text"),
                )
                for o, a in answers
            ]
            gaps = [(int(choice.default_grade), options)]
        for field in (element.find("questiontext"), element.find("generalfeedback")):
            cited = re.findall(r'src="@@PLUGINFILE@@/(.*?)"', field.findtext("text"))
            assert cited == [file.get("name") for file in field.findall("file")]
        text = GAP.sub("", text) + "".join(a[1] for _, answers in gaps for a in answers)
        questions.append((text, gaps, element.findtext("generalfeedback/text")))
    return categories


def moodle_marks(answers, number):
    """The first that matches."""
    for is_right, answer, feedback in answers:
        value, tolerance = map(Decimal, re.fullmatch(f"({NUMBER}):({NUMBER})", answer).groups())
        if abs(number - value) <= tolerance:
            return is_right, feedback
    return False, ""


def check_options(part, options):
    why = {slip.answer: slip.why for slip in part.slips}
    for letter, option, (is_right, text, feedback) in zip(
        "ABCDEFGH", part.options, options, strict=False
    ):
        assert seen(text) == f"{letter}.{seen(as_html(option))}"
        assert is_right == (option == part.answer)
        assert seen(feedback) == seen(as_html(why.get(option, "")))
    assert len(options) == len(part.options)


def check_moodle(problem, question):
    text, gaps, working = question
    [first] = islice(distinct(problem, "quiz", SEED), 1)
    last = max(i for i, part in enumerate(first.raw.parts) if part.form != "written")
    parts = [p for p in instance_behind(problem, text, last).parts if p.form != "written"]
    total, gaps = sum(weight for weight, _ in gaps), list(gaps)
    for part in parts:
        own = [gaps.pop(0) for _ in part.entries or [None]]
        share = Fraction(part.marks, sum(p.marks for p in parts))
        assert {Fraction(weight, total) for weight, _ in own} == {share / len(own)}
        assert seen(as_html(part.solution)) in seen(working)
        if part.options:
            check_options(part, own[0][1])
            continue
        for place, (_, answers) in enumerate(own):
            right = part.answer[place]
            assert all(moodle_marks(answers, n) == (True, "") for n in typed(right))
            assert not moodle_marks(answers, typed(right + 2 * part.tolerance)[0])[0]
            for slip in part.slips:
                if abs(slip.answer[place] - right) > 2 * part.tolerance:
                    is_right, feedback = moodle_marks(answers, typed(slip.answer[place])[0])
                    assert not is_right and seen(as_line(slip.why)) in seen(feedback)
    assert not gaps


def read_canvas(content):
    """The groups by their titles, with the points and the items; and the items in no group."""
    package = zipfile.ZipFile(io.BytesIO(content))
    manifest = ElementTree.fromstring(package.read("imsmanifest.xml"))
    files = [file.get("href") for file in qti.findall_anyns(manifest, "file")]
    assert sorted(["imsmanifest.xml", *files]) == sorted(package.namelist())
    root, meta = (ElementTree.fromstring(package.read(file)) for file in files[:2])
    assert set(re.findall(r'FILEBASE%24/(.*?)"', "".join(root.itertext()))) == set(files[2:])
    assert meta.get("identifier") == root[0].get("ident")
    top, groups = qti.child_anyns(root[0], "section"), {}
    for section in qti.childall_anyns(top, "section"):
        drawn, points, items = qti.get_group(section)
        assert drawn == 1
        groups[section.get("title")] = points, items
    single = qti.childall_anyns(top, "item")
    total = sum(points for points, _ in groups.values()) + len(single)
    assert qti.child_anyns(meta, "points_possible").text == str(total)
    idents = [item.get("ident") for item in qti.findall_anyns(root, "item")]
    assert len(set(idents)) == len(idents)
    return groups, single


def feedback_of(item):
    return {f.get("ident"): "".join(f.itertext()) for f in qti.findall_anyns(item, "itemfeedback")}


def options_of(item):
    [right] = (
        c for c in qti.findall_anyns(item, "respcondition") if qti.findall_anyns(c, "setvar")
    )
    [ident] = (test.text for test in qti.findall_anyns(right, "varequal"))
    return [
        (i == ident, text, feedback_of(item).get(f"{i}_fb", ""))
        for i, text in qti.get_choices(item)
    ]


def check_canvas(problem, title, points, item):
    index, text = "abcdefgh".index(title[-2]), qti.get_item_stem(item)
    instance = instance_behind(problem, text + "".join(t for _, t in qti.get_choices(item)), index)
    part = instance.parts[index]
    assert points == part.marks == int(qti.get_qti_metadata(item)["points_possible"])
    assert seen(as_html(part.solution)) in seen(feedback_of(item)["general_fb"])
    assert r"\[" not in re.sub(r"\\\\", "", text)
    if part.options:
        check_options(part, options_of(item))
        return None
    # Canvas takes every numeric condition as right, and what it cannot read as 0.
    assert not qti.findall_anyns(item, "varequal")
    [low], [high] = (
        [Decimal(b.text) for b in qti.findall_anyns(item, t)] for t in ("vargte", "varlte")
    )
    assert not low <= 0 <= high
    asked = seen(re.search("Type only the value of (.*?)\\.</p>", text)[1])
    [place] = (i for i, entry in enumerate(part.entries) if seen(as_line(f"${entry}$")) == asked)
    right = part.answer[place]
    assert all(low <= number <= high for number in typed(right))
    for slip in part.slips:
        if abs(slip.answer[place] - right) > 2 * part.tolerance:
            assert not any(low <= number <= high for number in typed(slip.answer[place]))
        assert seen(as_line(slip.why)) in seen(feedback_of(item)["general_fb"])
    return part.entries[place]
