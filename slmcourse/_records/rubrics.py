"""The criteria in force for a question: the master's, and those that markers have added."""

from collections.abc import Collection, Sequence

from pydantic import BaseModel, Field

from slmcourse._files import digest
from slmcourse._records.marks import Mark

_REWORDED = 60  # the likeness, in per cent, from which a criterion is taken for an earlier one


class Criterion(BaseModel):
    id: str = Field(pattern=r"^[\w-]{1,40}$")
    text: str = Field(min_length=1, max_length=2000)
    points: float = Field(allow_inf_nan=False)
    in_master: float | None = None  # its points there, which a marker may have changed since
    changed_at: float = Field(default=0, allow_inf_nan=False)  # in seconds since 1970


class Rubric(BaseModel):
    criteria: list[Criterion] = []

    def priced(self, mark: Mark, maximum: float) -> Mark:
        """The mark with the points that its ticks are worth now."""
        if mark.criteria is None:
            return mark
        return mark.model_copy(update={"points": round(min(max(self.total(mark), 0), maximum), 6)})

    def total(self, mark: Mark) -> float:
        return sum(own.points for own in self.criteria if own.id in (mark.criteria or ()))

    def following(self, master: Sequence[tuple[str, float]], ticked: Collection[str]) -> "Rubric":
        """After an edit of the master. Ticks stay with a criterion that is reworded or moved.

        One that the master has dropped stays for as long as someone's mark rests on it.
        """
        from rapidfuzz.fuzz import ratio

        old = [criterion for criterion in self.criteria if criterion.in_master is not None]
        pairs = [(ratio(text, known.text), text, known) for text, _ in master for known in old]
        heirs: dict[str, Criterion] = {}
        for likeness, text, known in sorted(pairs, key=lambda pair: -pair[0]):
            if likeness >= _REWORDED and text not in heirs and known not in heirs.values():
                heirs[text] = known
        criteria = []
        for text, points in master:
            name = digest([text, *(criterion.id for criterion in self.criteria)])[:12]
            known = heirs.get(text) or Criterion(id=name, text=text, points=points)
            now = known.points if known.in_master == points else points
            criteria.append(
                known.model_copy(update={"text": text, "points": now, "in_master": points})
            )
        rest = [c for c in self.criteria if c not in heirs.values()]
        return Rubric(
            criteria=criteria + [c for c in rest if c.in_master is None or c.id in ticked]
        )

    def with_criterion(self, criterion: Criterion) -> "Rubric":
        """Added, or with new points. Of two versions the later counts, whichever came first."""
        known = next((own for own in self.criteria if own.id == criterion.id), None)
        if known is None:
            added = criterion.model_copy(update={"in_master": None})
            return Rubric(criteria=[*self.criteria, added])
        change = {"points": criterion.points, "changed_at": criterion.changed_at}
        newest = (
            known.model_copy(update=change) if criterion.changed_at > known.changed_at else known
        )
        return Rubric(criteria=[newest if own is known else own for own in self.criteria])
