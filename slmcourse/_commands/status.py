import sys
from argparse import Namespace
from pathlib import Path

from slmcourse._assignments.handout import is_of_another_world
from slmcourse._course import Course
from slmcourse._errors import printable
from slmcourse._reports.summary import status_of
from slmcourse._workflows.class_data import class_data
from slmcourse._workflows.grades import assignments_handed_in, omitted_with_work, read_term
from slmcourse._workflows.prerequisites import check_outline, stray_ids
from slmcourse._workflows.publishing import next_for_the_site, why_held_back
from slmcourse._workflows.release import is_handout_stale


def run(arguments: Namespace) -> None:
    course = Course.around(Path.cwd())
    check_outline(course)
    for line in stray_ids(course):
        print(line, file=sys.stderr)
    held = course.outline.held_back()
    with class_data(course):
        names = [course.resolve(name) for name in arguments.ids] or course.assignment_ids()
        term = read_term(course, set(names) & set(assignments_handed_in(course)))
        lines = {grades.assignment.id: printable(status_of(grades)) for grades in term}
        for name in names:
            if name in lines:
                print(lines[name])
            elif name in held:
                print(f"{name}: {why_held_back(held[name])}")
            elif not course.handout(name).is_file():
                print(f"{name}: not released. Next: slm release {name}")
            elif is_handout_stale(course, name):
                print(f"{name}: changed since it was released. Next: slm release {name}")
            elif is_of_another_world(course, name):
                print(f"{name}: its hand-out is from another seed. Next: slm release {name}")
            else:
                print(f"{name}: nothing handed in yet. Next: slm collect {name} DOWNLOAD")
        for name in [] if arguments.ids else omitted_with_work(course):
            print(f"{name}: omitted. The work that was handed in is kept, and counts for nothing.")
    for line in next_for_the_site(course):
        print(line)
