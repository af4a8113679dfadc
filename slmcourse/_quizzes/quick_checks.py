"""The book's quick checks as questions, with their references put into words."""

import re
from functools import cached_property

from slmcourse._bank.text import FORMULA
from slmcourse._book.omitted_labels import words_for_labels
from slmcourse._book.quiz import read_quiz
from slmcourse._course import Course
from slmcourse._course.outline import NOT_HERE
from slmcourse._errors import CourseError
from slmcourse._quizzes.questions import Group, Question, Step, Unfit, html, lettered
from slmcourse._quizzes.variants import Outcome

_MYST = re.compile(
    FORMULA.pattern + r"|\{(?P<role>[\w:-]+)\}`(?P<content>[^`]+)`"
    r"|(?P<block>^ *[`:]{3,}\{|!\[)"
    r"|`[^`{]+`"
    r"|\[(?P<words>(?:[^][]|\[[^][]*\])*)\]\((?!https?:|mailto:)(?P<target>[^)\s]+)\)",
    flags=re.S | re.M,
)
_REFERENCES = ("eq", "ref", "numref", "doc", "any", "prf:ref", "math:numref")
_FROM_THE_BUILD = ("glue", "eval", "cite")
_CODE = ("py", "func", "class", "meth", "attr", "mod", "obj", "data", "exc", "code")


class Book:
    def __init__(self, course: Course) -> None:
        self._course = course

    def quick_checks(self, number: int) -> Outcome:
        chapter = self._course.chapters()[number]
        file = f"book/quizzes/{chapter}.yml"
        checks = read_quiz(self._course.root, file) if (self._course.root / file).is_file() else []
        questions, notes = [], []
        for place, check in enumerate(checks, 1):
            try:
                text = html(self._plain(check.question, chapter), f"Chapter {number}.")
                options = lettered(
                    (self._plain(o.text, chapter), o.correct, self._reason(o.why, chapter))
                    for o in check.options
                )
            except Unfit as reason:
                notes.append(f"{file}, question {place}: {reason}")
                continue
            [right] = (option for option in options if option.is_right)
            working = f"<div>Answer: {right.text}</div><div>{right.feedback}</div>"
            questions.append(Question([Step(text, 1, options)], working))
        name = f"{chapter}/quick checks"
        return [Group(name, questions, are_variants=False)] if questions else [], notes

    def _plain(self, text: str, chapter: str) -> str:
        return _MYST.sub(lambda found: self._in_words(found, chapter), text)

    def _reason(self, text: str, chapter: str) -> str:
        """Unlike a question or an option, it can do without a number that only the build knows."""

        def in_words(found: re.Match[str]) -> str:
            try:
                return self._in_words(found, chapter)
            except Unfit:
                if found["block"]:
                    raise
                return "[see the book]"

        return _MYST.sub(in_words, text)

    def _in_words(self, found: re.Match[str], chapter: str) -> str:
        if found["block"]:
            raise Unfit("only the book can show its picture or directive")
        if found["target"]:
            return found["words"] or self._named(found["target"], chapter)
        if not (role := found["role"]):
            return found[0]
        family = role.partition(":")[0]
        if role == "math":
            return f"${found['content']}$"
        if family in _FROM_THE_BUILD:
            raise Unfit(f"only the built book knows {found[0]}")
        titled = re.fullmatch(r"(.*?)\s*<([^<>]+)>", found["content"], flags=re.S)
        words, target = titled.groups() if titled else ("", found["content"])
        if role in _REFERENCES:
            is_template = re.search(r"%s|\{(number|name)\}", words)
            return words if words and not is_template else self._named(target, chapter)
        if family in _CODE:
            return f"`{words or (target.rpartition('.')[2] if target[0] == '~' else target)}`"
        return words or target

    def _named(self, target: str, chapter: str) -> str:
        page, _, anchor = target.partition("#")
        stem = page.removesuffix(".md").rpartition("/")[2] or chapter
        for key in (f"book/{stem}#{anchor}", (page or anchor).lower()):
            if key in self._labels:
                return self._labels[key]
        raise Unfit(f"no chapter has the label {target!r}")

    @cached_property
    def _labels(self) -> dict[str, str]:
        course, labels = self._course, {}
        numbers = {name: number for number, name in course.all_chapters().items()}
        for page in course.pages():
            where = f"({NOT_HERE})" if page in course.outline.omitted else "in the book"
            try:
                found = words_for_labels(course, numbers.get(page, 0), page)
            except UnicodeDecodeError:
                raise CourseError(f"book/{page}.md is not UTF-8. Save it as that.") from None
            for label, words in found.items():
                if page in numbers or words.startswith("“"):  # other pages number differently
                    labels[label] = f"{words} {where}"
        return labels
