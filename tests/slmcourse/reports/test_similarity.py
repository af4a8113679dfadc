"""Run with -s to see the figures in docs/lms.md."""

import ast
import random
import re
from dataclasses import replace
from itertools import combinations

import pytest

from slmcourse._assignments.assignment import Assignment
from slmcourse._assignments.variants import other_solutions
from slmcourse._content import content_root
from slmcourse._course import Course
from slmcourse._reports.similarity import SHORTEST, Answer, Findings, library_functions
from slmcourse._reports.tokens import code_tokens, prose_tokens

SOLUTION = re.compile(r"### BEGIN SOLUTION.*?### END SOLUTION", flags=re.S)
LONG = """
def descend(f, w, rate):
    history = [f(w)]
    while len(history) < 100:
        steps = [(f(w + 1e-6 * e) - f(w - 1e-6 * e)) / 2e-6 for e in np.eye(len(w))]
        w = w - rate * np.array(steps)
        history.append(f(w))
        if abs(history[-1] - history[-2]) < 1e-9:
            break
    return w, history
"""


def disguised(source, *, padded=False):
    """Other names, layout and docstring; if padded, also one more statement."""
    tree = ast.parse(source)
    nodes = list(ast.walk(tree))
    own = {n.arg for n in nodes if isinstance(n, ast.arg)}
    own |= {n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)}
    names = {name: f"thing_{i}" for i, name in enumerate(sorted(own))}
    for node in nodes:
        if isinstance(node, ast.Name):
            node.id = names.get(node.id, node.id)
        elif isinstance(node, ast.arg):
            node.arg, node.annotation = names[node.arg], None
    tree.body[-1].body[:0] = ast.parse('"My own work."' + "\nunused = 0" * padded).body
    return "# written from scratch\n" + ast.unparse(tree)


def answer(author, source, given=""):
    return Answer(author, source, code_tokens(source, given))


def leads(answers, references=()):
    findings = Findings()
    findings.compare("task", answers, references)
    return findings


@pytest.fixture(scope="module")
def tasks():
    """For every task of the labs: its stub, the master's answer and the other solutions.

    A project has so few that a class drawn from them would be full of real copies.
    """
    course, found = Course(content_root()), {}
    for name in course.assignment_ids():
        if Assignment(course, name).open_tasks:
            continue
        cells = re.split(r"^# %%.*\n", course.master(name).read_text("utf-8"), flags=re.M)
        masters = {
            re.findall(r"^def (\w+)", cell, flags=re.M)[-1]: cell
            for cell in cells
            if re.search(r"^def ", cell, flags=re.M) and SOLUTION.search(cell)
        }
        others = other_solutions(course, name, masters)
        for task, master in masters.items():
            stub = SOLUTION.sub("raise NotImplementedError()", master)
            sources = {"master": master} | others[task]
            found[name, task] = stub, [answer(who, text, stub) for who, text in sources.items()]
    return found


def test_different_correct_solutions_are_not_leads(tasks):
    pairs = [(task, a, b) for task, (_, own) in tasks.items() for a, b in combinations(own, 2)]
    flagged = [(task, a.author, b.author) for task, a, b in pairs if leads([a, b]).between_students]
    others = [(task, a) for task, (_, own) in tasks.items() for a in own[1:]]
    as_library = [
        (t, a.author) for t, a in others if leads([a], library_functions()).with_reference
    ]
    print(f"\n{len({name for name, _ in tasks})} assignments, {len(tasks)} tasks")
    print(f"pairs of different solutions flagged: {len(flagged)} of {len(pairs)} {flagged}")
    print(f"flagged as slmlib: {len(as_library)} of {len(others)} {as_library}")
    assert len(pairs) >= 20
    assert len(flagged) <= 0.02 * len(pairs)
    assert len(as_library) <= 0.02 * len(others)


@pytest.mark.parametrize("padded", [False, True])
def test_renamed_copies_of_long_answers_are_leads_and_of_short_ones_are_not(tasks, padded):
    found = {True: [], False: []}
    for stub, own in tasks.values():
        for original in own:
            copy = answer("copier", disguised(original.text, padded=padded), stub)
            is_flagged = bool(leads([original, copy]).between_students)
            found[len(original.tokens) >= SHORTEST].append(is_flagged)
    for is_long, flags in found.items():
        print(f"\n{padded=}, {is_long=}: {sum(flags)} of {len(flags)} copies flagged")
    assert found[True] and all(found[True])
    assert found[False] and not any(found[False])


def test_a_notebook_of_short_answers_is_a_lead_only_if_it_is_copied_whole(tasks):
    rng, by_chance, pairs, copies = random.Random(0), 0, 0, []
    for name in sorted({name for name, _ in tasks}):
        own = [tasks[key] for key in tasks if key[0] == name]
        master = [solutions[0] for _, solutions in own]
        # Harsher than a real class: only three to five ways of writing each answer.
        drawn = [[rng.choice(solutions) for _, solutions in own] for _ in range(50)]
        notebooks = [[replace(a, author=f"s{i}") for a in n] for i, n in enumerate(drawn)]
        for i in range(10):
            texts = [disguised(a.text) for a in drawn[i]]
            notebooks.append([answer(f"c{i}", t, s) for t, (s, _) in zip(texts, own, strict=True)])
        findings = Findings()
        findings.compare_together(notebooks, master)
        copies += [(f"s{i}", f"c{i}") in findings.between_students for i in range(10)]
        by_chance += sum(right.startswith("s") for _, right in findings.between_students)
        pairs += 50 * 49 // 2
    print(f"\nwhole copies: {sum(copies)} of {len(copies)}; by chance: {by_chance} of {pairs}")
    assert all(copies)
    assert by_chance <= 0.002 * pairs


def test_what_much_of_the_class_writes_alike_is_no_lead():
    findings = leads([answer(f"s{i}", LONG) for i in range(4)], [answer("master", LONG)])
    assert not findings.between_students and not findings.with_reference
    assert findings.common_reference == {"task": ["s0", "s1", "s2", "s3"]}
    assert leads([answer(f"s{i}", LONG) for i in range(4)], []).common == findings.common_reference


def test_a_copy_from_the_library_names_its_function():
    function = max(library_functions(), key=lambda function: len(function.tokens))
    findings = leads([answer("copier", disguised(function.text))], library_functions())
    (match,) = findings.with_reference["copier", "the reference"]
    assert match.right.author == function.author


def test_what_was_handed_out_does_not_count():
    assert len(code_tokens(LONG)) >= SHORTEST
    assert code_tokens(LONG, given=LONG) == ()
    assert prose_tokens("**Why?**\n\nIt is convex.", "**Why?**\n\nHERE") == ("it", "is", "convex")


def test_code_that_does_not_parse_is_skipped_but_a_notebook_command_hides_nothing():
    assert code_tokens("def f(:") == code_tokens("x = " + "-" * 100_000 + "1") == ()
    assert code_tokens("%pip install numpy\n" + LONG) == code_tokens(LONG)
