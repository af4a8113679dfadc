"""What `slm try` tells a learner. Only this page shows model answers; a class's never does."""

from functools import partial

from slmcourse._assignments.worked import worked_solution
from slmcourse._assignments.worlds import PUBLIC
from slmcourse._course.links import with_links
from slmcourse._course.settings import Book
from slmcourse._reports.feedback import page_context
from slmcourse._reports.html import html_template
from slmcourse._workflows.practice import Tried


def practice_page(tried: Tried, *, with_worked: bool) -> str:
    course = tried.assignment.course
    return html_template("practice.html", decimals=2).render(
        page_context(tried.assignment),
        grade=tried.grade,
        record=tried.grade.record,
        answer=tried.rebuilt.answer_in_full,
        is_for_a_group=False,
        worked=worked_solution(tried.assignment) if with_worked else None,
        linked=partial(with_links, course),
        has_book=course.settings.book.url != Book().url,
    )


def practice_summary(tried: Tried) -> list[str]:
    grade = tried.grade
    assert grade.record
    tasks = {name: part for name, part in grade.parts.items() if not part.is_written}
    earned, most = (f"{round(n, 2):g}" for n in (grade.auto_score, grade.auto_maximum))
    lines = [f"{tried.assignment.id}: {earned} / {most} points for the tasks"]
    results = {task.id: task.result for task in grade.record.tasks if task.result is not None}
    for name, part in tasks.items():
        points = "not graded" if part.counts else "not in your hand-out"
        if part.score is not None:
            points = f"{round(part.score, 2):g} / {part.maximum:g}"
        if name in results:
            points += f", for a result of {results[name]:g}"
        lines.append(f"  {name:{max(map(len, tasks))}}  {points}")
    lines += grade.record.problems
    if tried.assignment.open_tasks and tried.assignment.world == PUBLIC:
        lines.append("This was graded on the public data. Only a course can grade on its own.")
    if written := grade.maximum - grade.auto_maximum:
        lines.append(f"The written answers, worth {written:g} more, are yours to mark on the page.")
    return lines
