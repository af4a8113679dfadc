"""Feedback for upload, under the names by which each LMS finds its student."""

import re
from collections.abc import Mapping

from slmcourse._lms.grades import Grades
from slmcourse._lms.receipt import read_receipt
from slmcourse._lms.roster import Person, participant_key


def feedback_files(grades: Grades, students: Mapping[str, Person]) -> dict[str, bytes]:
    course, assignment, files = grades.course, grades.assignment, {}
    for student, person in students.items():
        attachment = read_receipt(course.submitted(student, assignment)).attachment
        participant = person.keys.get(participant_key(assignment))
        # Both systems split the name at underscores, and look for the first numbers.
        name = " ".join(re.findall(r"[^\W\d_]+", person.name))[:60] or "Participant"
        if grades.by_student[student].standing.record is None:
            grades.notes["No feedback packed: nbgrader's shows the hidden tests"].append(student)
            continue
        if participant:
            prefix = f"{name}_{participant}_assignsubmission_file_/"
        elif attachment:
            prefix = f"{name.replace(' ', '').lower()}_{person.keys['canvas']}_{attachment}_"
        else:
            grades.notes["No feedback packed: Canvas has no upload to attach it to"].append(student)
            continue
        page = course.feedback(student, assignment).read_bytes()
        files[f"{prefix}{assignment}-feedback.html"] = page
    return files
