import textwrap
from argparse import Namespace
from collections.abc import Iterator
from pathlib import Path

from slmcourse._commands._asking import is_agreed
from slmcourse._content import content_root
from slmcourse._course import Course, conflicts
from slmcourse._errors import printable
from slmcourse._files import BESIDE
from slmcourse._nbgrader import database
from slmcourse._progress import progress
from slmcourse._workflows.update.effects import effects
from slmcourse._workflows.update.plan import Fate, Plan
from slmcourse._workflows.update.steps import carry_out, plan_undo, plan_update, refuse_the_project

_HEADINGS = {
    Fate.REPLACED: "Replaced, since you have not edited them",
    Fate.ADDED: "Added",
    Fate.REMOVED: "Removed",
    Fate.MERGED: "Merged with your edits",
    Fate.LEFT_OUT: "Left out, since you have deleted them or what they belong to",
    Fate.KEPT: "No longer part of the course, but kept for your edits",
    Fate.MARKED: "Conflicts, which are marked in the file",
    Fate.BESIDE: f"Conflicts: yours is kept, with the other version beside it as NAME{BESIDE}",
}


def _wrapped(text: str, indent: str = "  ") -> list[str]:
    return textwrap.wrap(
        text, 100, initial_indent="  ", subsequent_indent=indent, break_on_hyphens=False
    )


def _files(plan: Plan) -> Iterator[str]:
    for fate, heading in _HEADINGS.items():
        if names := plan.having(fate):
            yield from ("", f"{heading} ({len(names)}):", *_wrapped(", ".join(names)))


def run(arguments: Namespace) -> None:
    course = Course.around(Path.cwd())
    refuse_the_project(course)
    plan = plan_undo(course) if arguments.undo else plan_update(course)
    if not plan.writes:
        print(f"The course is up to date with slm {plan.to}. To go further, install a newer slm.")
        return
    if arguments.undo:
        print(f"Back from version {plan.was} to {plan.to}. Edits made since the update stay.")
    else:
        print(f"From version {plan.was} to {plan.to}. Read {content_root() / 'CHANGELOG.md'}")
    print(printable(_files(plan)), flush=True)
    with progress("Finding the work that is affected"):
        found = effects(course, plan)
    if found:
        lines = [line for effect in found for line in _wrapped(effect, "    ")]
        print(printable(["", "Work that is handed out or graded:", *lines]))
        if not arguments.undo and database.exists(course):
            print(
                "If the term is over, run `slm new-term` first: it archives the grades as they are."
            )
    else:
        print("\nNo graded work is affected.")
    if not is_agreed(arguments, "Undo the update?" if arguments.undo else "Update the course?"):
        return
    carry_out(course, plan, is_undoing=arguments.undo)
    back = "" if arguments.undo else " `slm update --undo` takes that back."
    print(f"\nThe course is at version {plan.to}.{back}")
    if left := conflicts.unresolved(course.root):
        print(printable(["Now resolve these conflicts:", *left.values()]))
    print("Next: slm release, then slm status")
