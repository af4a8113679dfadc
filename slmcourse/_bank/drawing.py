"""Drawing instances, each of which belongs to one purpose for good."""

import copy
import math
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache, cached_property
from itertools import combinations, islice
from numbers import Rational
from pathlib import Path
from random import Random
from types import CodeType
from typing import Any, Literal

from slmcourse._bank.files import fault_in
from slmcourse._bank.text import GAP, filled
from slmcourse._errors import CourseError
from slmcourse._files import digest
from slmcourse.problems._model import Instance, Part, Problem, Rejected, Slip
from slmcourse.problems._tex import tex

Purpose = Literal["exam", "quiz", "public"]  # sheets and the book's practice are public
PUBLIC_SEED = "public"
# Changing this, or how a key is made, would let exams show what has been public.
_SHARES: tuple[Purpose, ...] = 5 * ("exam",) + 8 * ("quiz",) + 7 * ("public",)
_TRIES = 5000
_PATIENCE = 200  # draws in a row that bring nothing new


@cache
def _compiled(expression: str) -> CodeType:
    return compile(f"({expression})", "<<>>", "eval")


@dataclass(frozen=True)
class Draw:
    """An instance whose texts are not filled in until they are wanted."""

    problem: Problem
    raw: Instance

    @cached_property
    def _names(self) -> dict[str, Any]:
        return {**self.problem.draw.__globals__, **self.raw.values}

    def _value(self, expression: str) -> Any:
        try:
            value = eval(_compiled(expression), self._names)
            tex(value)
        except Exception as error:
            source = Path(self.problem.draw.__code__.co_filename).read_text("utf-8", "replace")
            line = source.partition(f"<<{expression}")[0].count("\n") + 1
            raise CourseError(
                f"{self.problem.file}, line {line}: <<{expression}>> cannot be filled in: {error}"
            ) from None
        return value

    def fill(self, text: str) -> str:
        return filled(text, self._value)

    @cached_property
    def key(self) -> str:
        """A digest of the question's gaps, which rewording leaves alone. Empty if it has none."""
        raw = self.raw
        texts = [
            raw.statement,
            raw.figure.alt if raw.figure else "",
            *(p.prompt for p in raw.parts),
        ]
        values = {(gap, tex(self._value(gap))) for text in texts for gap in GAP.findall(text)}
        options = sorted(self.fill(option) for part in raw.parts for option in part.options)
        if not values and not any(GAP.search(o) for part in raw.parts for o in part.options):
            return ""
        return digest([repr((sorted(values), options))])

    @property
    def purpose(self) -> Purpose:
        if not self.key:
            return "exam" if self.problem.exam_only else "public"
        return _SHARES[int(self.key, 16) % len(_SHARES)]

    @cached_property
    def instance(self) -> Instance:
        figure = copy.copy(self.raw.figure)
        if figure:
            figure.alt = " ".join(GAP.sub(self._in_words, figure.alt).split())
        parts = [self._part(part, index) for index, part in enumerate(self.raw.parts)]
        return replace(
            self.raw, statement=self.fill(self.raw.statement), parts=parts, figure=figure
        )

    def _in_words(self, gap: Any) -> str:
        def plain(value: Any) -> str:
            if isinstance(value, str | Rational):
                return str(value)
            return tex(value) if isinstance(value, float) else f"({', '.join(map(plain, value))})"

        return plain(self._value(gap[1]))

    def _part(self, part: Part, index: int) -> Part:
        def answer(value: Any) -> Any:
            return self.fill(value) if part.form == "choice" else value

        def formula(text: str) -> str:
            return self.fill(f"${text}$")[1:-1] if text else ""

        options = sorted(map(self.fill, part.options))
        if options and not part.in_order:
            Random(f"{self.key} {index}").shuffle(options)
        return replace(
            part,
            prompt=self.fill(part.prompt),
            answer=answer(part.answer),
            solution=self.fill(part.solution),
            scheme=[(marks, self.fill(text)) for marks, text in part.scheme],
            slips=[Slip(answer(slip.answer), self.fill(slip.why)) for slip in part.slips],
            name=formula(part.name),
            entries=[formula(entry) for entry in part.entries],
            exact=formula(part.exact),
            options=options,
        )

    def objection(self) -> str:
        """Why it must not be set, if there is a reason."""
        for letter, part in zip("abcdefghijklmnopqrstuvwxyz", self.raw.parts, strict=False):
            if len(set(map(self.fill, part.options))) < len(part.options):
                return f"two options of ({letter}) are the same"
            if not part.is_numeric:
                continue
            if not all(_is_tidy(value, bool(part.exact)) for value in part.answer):
                return f"the answer to ({letter}) is untidy, or a float without its exact form"
            answers = [part.answer, *(slip.answer for slip in part.slips)]
            for (i, a), (j, b) in combinations(
                enumerate([list(map(float, a)) for a in answers]), 2
            ):
                if not any(abs(x - y) > 2 * part.tolerance for x, y in zip(a, b, strict=True)):
                    return (
                        f"slip {j} of ({letter}) gives {f'slip {i}' if i else 'the right answer'}"
                    )
        return ""


def _is_tidy(value: Any, has_exact_form: bool) -> bool:
    if value and not (math.isfinite(value) and 0.01 <= abs(float(value)) <= 1e6):
        return False  # three decimals would say too little of it
    if not isinstance(value, Rational):
        return has_exact_form
    top, bottom = int(value.numerator), int(value.denominator)
    is_short = bottom <= 36 or bottom == 64 or 1000 % bottom == 0
    return bottom == 1 or (is_short and abs(top) < 1000)


def draws(problem: Problem, seed: str, refusals: Counter[str] | None = None) -> Iterator[Draw]:
    """Sound instances without end, for all purposes. `refusals` counts the others, by reason."""
    rng, refusals = Random(f"{seed}/{problem.id}"), Counter() if refusals is None else refusals
    while True:
        for _ in range(_TRIES):
            try:
                raw = problem.draw(rng)
            except Rejected:
                refusals[""] += 1
                continue
            except Exception as error:
                raise fault_in(problem.file, error) from None
            if not isinstance(raw, Instance):
                raise CourseError(f"{problem.file}: its function must return an Instance.")
            if raw.marks != problem.marks:
                raise CourseError(
                    f"{problem.file}: the parts' marks add up to {raw.marks}, not {problem.marks}."
                )
            draw = Draw(problem, raw)
            if not (objection := draw.objection()):
                break
            refusals[objection] += 1
        else:
            reason = next((r for r, _ in refusals.most_common() if r), "need(...) rejects them all")
            raise CourseError(f"{problem.file}: none of {_TRIES} draws will do: {reason}.")
        yield draw


def distinct(problem: Problem, purpose: Purpose, seed: str) -> Iterator[Draw]:
    """The instances that this purpose may show, each once, until they run out."""
    if problem.exam_only and purpose != "exam":
        return
    seen: set[str] = set()
    idle = 0
    for draw in draws(problem, f"{seed}/{purpose}"):
        idle += 1
        if draw.purpose == purpose and draw.key not in seen:
            seen.add(draw.key)
            idle = 0
            yield draw
        if idle > _PATIENCE or not draw.key:
            return


def instances(problem: Problem, purpose: Purpose, seed: str, count: int) -> list[Instance]:
    """Up to `count` different instances: fewer if the problem has no more for this purpose."""
    return [draw.instance for draw in islice(distinct(problem, purpose, seed), count)]
