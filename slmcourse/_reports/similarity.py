"""Answers that are long enough, and rare enough in the class, for their likeness to be a lead."""

import ast
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache

import numpy as np
from numpy.typing import NDArray
from rapidfuzz.distance import Indel
from rapidfuzz.process import cdist, extract

from slmcourse._content import package_folder
from slmcourse._reports.tokens import Tokens, code_tokens

# docs/lms.md has the measurements behind these.
SHORTEST = 50
ALIKE = 0.92
SHORTEST_TOGETHER = 100
ALIKE_TOGETHER = 0.98
_RUN = 4  # tokens; answers that are alike share many runs of this length
_MOST_COMPARED = 150  # with each answer


@dataclass(frozen=True)
class Answer:
    author: str
    text: str
    tokens: Tokens


@dataclass(frozen=True)
class Match:
    task: str
    left: Answer
    right: Answer
    likeness: float


Leads = dict[tuple[str, str], list[Match]]


@dataclass
class Findings:
    """Matches by the pair of authors, and by task the students who share a common answer."""

    between_students: Leads = field(default_factory=dict)
    with_reference: Leads = field(default_factory=dict)
    common: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))
    common_reference: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))

    def compare(self, task: str, answers: Sequence[Answer], references: Sequence[Answer]) -> None:
        for leads, pair, match in self._matches(task, answers, references, SHORTEST, ALIKE):
            leads.setdefault(pair, []).append(match)

    def compare_together(
        self, notebooks: Sequence[Sequence[Answer]], master: Sequence[Answer]
    ) -> None:
        """Each short answer may be written alike by chance, but hardly all of them at once."""
        answers = [_joined(notebook) for notebook in notebooks]
        for leads, pair, match in self._matches(
            "all coding tasks", answers, [_joined(master)], SHORTEST_TOGETHER, ALIKE_TOGETHER
        ):
            leads[pair] = [match]

    def _matches(
        self,
        task: str,
        answers: Sequence[Answer],
        references: Sequence[Answer],
        shortest: int,
        alike: float,
    ) -> Iterator[tuple[Leads, tuple[str, str], Match]]:
        long = [answer for answer in answers if len(answer.tokens) >= shortest]
        if not long:
            return
        among, against = _alike(long, alike), likeness(long, references, alike)
        is_rare = [len(found) <= most_sharing(len(answers)) for found in among]
        for i, answer in enumerate(long):
            if not is_rare[i]:
                is_masters = against[i][:1].any()
                (self.common_reference if is_masters else self.common)[task].append(answer.author)
            elif against[i].any():
                match = Match(task, answer, references[against[i].argmax()], against[i].max())
                yield self.with_reference, (answer.author, "the reference"), match
        pairs = {
            (min(i, j), max(i, j)): share
            for i, found in enumerate(among)
            for j, share in found.items()
            if i != j and is_rare[i] and is_rare[j]
        }
        for (i, j), share in sorted(pairs.items()):
            match = Match(task, long[i], long[j], share)
            yield self.between_students, (long[i].author, long[j].author), match


def _alike(answers: Sequence[Answer], least: float) -> list[dict[int, float]]:
    """For each answer, those that are alike, itself among them.

    Comparing all pairs would be quadratic. So each is compared with a bounded number of others:
    those that share its rarest runs of tokens, as a copy does.
    """
    numbers: dict[str, int] = {}
    texts = [[numbers.setdefault(token, len(numbers)) for token in a.tokens] for a in answers]
    runs = [list(dict.fromkeys(zip(*(t[k:] for k in range(_RUN)), strict=False))) for t in texts]
    holders = defaultdict(list)
    for i, own in enumerate(runs):
        for run in own:
            holders[run].append(i)
    found = []
    for i, own in enumerate(runs):
        others = {i: texts[i]}
        for indices in sorted((holders[run] for run in own), key=len):
            if len(others) >= min(_MOST_COMPARED, len(answers)):
                break
            others |= {j: texts[j] for j in indices[:_MOST_COMPARED]}
        alike = extract(
            texts[i], others, scorer=Indel.normalized_similarity, score_cutoff=least, limit=None
        )
        found.append({j: share for _, share, j in alike})
    return found


def _joined(answers: Sequence[Answer]) -> Answer:
    tokens = tuple(token for answer in answers for token in answer.tokens)
    return Answer(answers[0].author, "\n\n".join(answer.text for answer in answers), tokens)


def most_sharing(class_size: int) -> int:
    """If more students than this write an answer alike, it is just how one writes it."""
    return max(3, min(class_size // 10, 8))


def likeness(
    rows: Sequence[Answer], columns: Sequence[Answer], least: float
) -> NDArray[np.float32]:
    """The share of two answers' tokens in their longest common subsequence; 0 below `least`."""
    tokens = ([answer.tokens for answer in side] for side in (rows, columns))
    return cdist(*tokens, scorer=Indel.normalized_similarity, score_cutoff=least)


def strongest_first(leads: Leads) -> list[tuple[tuple[str, str], list[Match]]]:
    return sorted(leads.items(), key=lambda lead: -sum(len(m.left.tokens) for m in lead[1]))


@cache
def library_functions() -> tuple[Answer, ...]:
    """Readers can download slmlib, so it is a source to copy from."""
    return tuple(answer for answer in _library() if len(answer.tokens) >= ALIKE * SHORTEST)


def _library() -> Iterator[Answer]:
    for path in sorted(package_folder("slmlib").rglob("*.py")):
        for node in ast.parse(path.read_bytes()).body:
            if isinstance(node, ast.FunctionDef):
                node.body = node.body[bool(ast.get_docstring(node)) :] or node.body
                text = ast.unparse(node)
                yield Answer(f"slmlib's {node.name}", text, code_tokens(text))
