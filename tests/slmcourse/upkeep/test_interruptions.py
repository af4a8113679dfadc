"""Whenever an update, its undo or a new term stops, the course is as it was, or all is done."""

import errno
import os
import shutil
import sys
from itertools import count
from pathlib import Path

import pytest

from slmcourse._course import Course, journal

STEPS = ("mkdir", "rename", "replace", "unlink", "rmdir", "fsync")
CLASS_DATA = {"submitted/ann/old/a.ipynb": "{}", "marks/exam.csv": "1", ".slm/seed": "secret"}


@pytest.fixture(params=["update", "update --undo", "new-term"])
def command(request, owner, monkeypatch):
    monkeypatch.setattr(os, "fsync", lambda descriptor: None)  # the page cache outlives a kill
    monkeypatch.setattr("secrets.token_hex", lambda size: "the next secret")
    settings = "[late.due]\n01-lab = 2026-03-02 10:00:00\n"
    owner.edit(CLASS_DATA | {"book/01-one.md": "Mine.\n", "course.toml": settings})
    new = ("book/01-one.md", "nbgrader_config.py", "book/new/page.md")
    owner.publish(dict.fromkeys(new, "# New.\n") | {"docs/guide.md": None})
    if "--undo" in request.param:
        owner.update()
    return [*request.param.split(), "--yes"]


def after_each_step(patch, then):
    def watched(function):
        def call(*arguments, **options):
            result = function(*arguments, **options)
            then()
            return result

        return call

    for name in STEPS:
        patch.setattr(os, name, watched(getattr(os, name)))


def as_a_kill_leaves_it(root, action, folder):
    """Copies of the course after every call that changes the disk, so that no handler has run."""
    copies, is_copying = [], False

    def copy():
        nonlocal is_copying
        if not is_copying:
            is_copying = True
            copies.append(shutil.copytree(root, folder / str(len(copies))))
            is_copying = False

    with pytest.MonkeyPatch.context() as patch:
        after_each_step(patch, copy)
        action()
    return copies


def test_a_kill_at_any_step_and_another_while_rolling_back(owner, command, state, tmp_path):
    before = owner.state()
    copies = as_a_kill_leaves_it(owner.root, lambda: owner.slm(*command), tmp_path / "first")
    after = owner.state()
    assert after != before
    unfinished = [root for root in copies if (root / journal.JOURNAL / "steps.json").exists()]
    again = as_a_kill_leaves_it(
        unfinished[-1], lambda: Course.around(unfinished[-1]), tmp_path / "2"
    )
    outcomes = []
    for root in [*copies, *again]:
        assert Course.around(root / "solutions").root == root
        outcomes.append([before, after].index(state(root)))
    first_done = copies.index(unfinished[-1]) + 1
    assert outcomes == [0] * first_done + [1] * (len(copies) - first_done) + [0] * len(again)
    assert len(unfinished) > 8 and len(again) > 8


@pytest.mark.parametrize("error", [KeyboardInterrupt(), OSError(errno.ENOSPC, "No space")])
def test_an_error_at_any_step_leaves_it_as_it_was_at_once(owner, command, error):
    before = owner.state()
    with Course(owner.root).locked():
        for step in count(1):
            calls = count(1)

            def fail(calls=calls, step=step):
                if (owner.root / journal.JOURNAL / "steps.json").exists() and next(calls) == step:
                    raise error

            with pytest.MonkeyPatch.context() as patch:
                after_each_step(patch, fail)
                if owner.slm(*command).code == 0:
                    break
            assert owner.state() == before
    assert step > 3


@pytest.mark.skipif(sys.platform != "linux", reason="it reads /proc/self/fd")
def test_the_disk_has_the_way_back_before_a_file_changes(owner, monkeypatch):
    """After a power cut, only what was flushed is sure to be there."""
    events, replace = [], os.replace

    def flushed(descriptor):
        events.append(Path(f"/proc/self/fd/{descriptor}").readlink().name)

    monkeypatch.setattr(os, "fsync", flushed)
    monkeypatch.setattr(os, "replace", lambda a, b: [events.append(f"> {b.name}"), replace(a, b)])
    with Course(owner.root).locked(), journal.changing(owner.root) as change:
        change.write("book/01-one.md", b"New.")
    listed, made = events.index("> steps.json"), events.index("> 01-one.md")
    assert set(events[:listed]) == {"0.old", "0.new", "steps.part"}
    assert {"unfinished", ".slm"} <= set(events[listed:made]) and "book" in events[made:]


def test_the_next_command_rolls_back_and_keeps_an_edit_made_meanwhile(owner, tmp_path, monkeypatch):
    original = owner.read("book/01-one.md")
    owner.publish({"book/01-one.md": "New.\n"})
    copies = as_a_kill_leaves_it(owner.root, owner.update, tmp_path / "copies")
    owner.root = next(root for root in copies if (root / "book/01-one.md").read_text() == "New.\n")
    owner.edit({"book/01-one.md": "Meanwhile.\n"})
    monkeypatch.chdir(owner.root)
    said = owner.slm("status").err
    assert "is taken back" in said and "01-one.md.kept-1" in said
    assert owner.read("book/01-one.md") == original
    assert owner.read("book/01-one.md.kept-1") == "Meanwhile.\n"
