from argparse import Namespace
from pathlib import Path
from typing import Any

from slmcourse import _book
from slmcourse._assignments.assignment import Assignment
from slmcourse._assignments.handout import handout, is_project
from slmcourse._course import Course
from slmcourse._errors import CourseError
from slmcourse._files import write_atomically
from slmcourse._workflows.class_data import class_data
from slmcourse._workflows.prerequisites import check_outline
from slmcourse._workflows.publishing import next_for_the_site, worked_to_publish
from slmcourse._workflows.release import is_handout_stale, release


def _released(course: Course) -> list[str]:
    names = [name for name in course.assignment_ids() if name not in course.outline.held_back()]
    return [name for name in names if course.released_notebook(name).is_file()]


def _release_stale(course: Course) -> None:
    if stale := [name for name in _released(course) if is_handout_stale(course, name)]:
        with class_data(course):
            for name in stale:
                print(f"Releasing {name} again: it, or course.toml, has changed.", flush=True)
                release(Assignment(course, name))


def build_book(course: Course, *, is_public: bool = False, **options: Any) -> Path:
    """Build the site, with a download for every assignment that has been released."""
    downloads = [course.root / "_build" / "handouts" / f"{name}.zip" for name in _released(course)]
    for path in downloads:
        write_atomically(path, handout(course, path.stem, is_public=is_public))
    options["worked"] = {} if "only" in options else worked_to_publish(course)
    offer_library = course.settings.book.offer_library
    return _book.build(course.root, handouts=downloads, offer_library=offer_library, **options)


def run(arguments: Namespace) -> None:
    if arguments.out and not arguments.only:
        raise CourseError("--out is the folder of a preview, so name its pages with --only.")
    preview = {"only": arguments.only, "out": arguments.out} if arguments.only else {}
    course = Course.around(Path.cwd())
    check_outline(course)
    if arguments.pdf:
        _book.find_chromium()  # say that it is missing now, not after the build
    # A seed that releasing draws just now may be a bare checkout's, by which nobody will grade.
    is_public = not course.seed
    if not preview:
        _release_stale(course)
    projects = [name for name in _released(course) if is_project(course, name)]
    if projects and is_public and not preview:
        print(
            f"There was no secret seed here, so the site offers {', '.join(projects)} with public "
            "data. A class needs the zip that `slm release` makes in the folder where you grade.",
            flush=True,
        )
    elif projects and not preview:
        print(f"The site's {', '.join(projects)} can be graded only with this folder's .slm/seed.")
    index = build_book(course, is_public=is_public, **preview)
    print(
        f"The book: {index}", *([] if preview else next_for_the_site(course)), sep="\n", flush=True
    )
    if arguments.pdf:
        print(f"The PDF: {_book.print_book(course.root, index.parent, only=arguments.only or ())}")
        if handouts := _book.print_decks(index.parent):
            print(f"The slides as hand-outs: {handouts[0].parent}")
    if arguments.serve:
        _book.serve(index.parent, arguments.port)
