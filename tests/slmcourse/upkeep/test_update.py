"""What `slm update` and its undo do to each kind of file."""

import shutil
import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from slmcourse._course.settings import read_settings
from slmcourse._files import files_in
from slmcourse._workflows.update.merge import merge

PAGE, MASTER = "book/01-one.md", "solutions/01-lab/01-lab.py"
NOTEBOOK = "exercises/01-lab/01-lab.ipynb"
OTHER_LAB = {f"solutions/02-new/{name}": "New.\n" for name in ("02-new.py", "tasks.py")}


def page(**changed):
    return "".join(f"{changed.get(f'l{n}', f'Line {n}.')}\n" for n in range(1, 10))


def test_an_unedited_course_becomes_a_new_one_and_the_undo_is_exact(owner, state, tmp_path):
    assert "up to date" in owner.update()
    before = owner.state()
    changes = {PAGE: page(l2="Fix."), "book/picture.png": b"\0two", NOTEBOOK: "{}"}
    owner.publish(changes | OTHER_LAB | {"docs/guide.md": None})
    assert "From version 1.9.0 to 1.10.0" in owner.update()
    owner.slm("init", tmp_path / "fresh")
    after = owner.state()
    assert after.pop(".slm/last-update.zip") and after == state(tmp_path / "fresh")
    assert "up to date" in owner.update()
    owner.update("--undo")
    assert owner.state() == before
    assert "no update to undo" in owner.refused("update", "--undo", "--yes")


def test_it_shows_first_and_changes_nothing_without_a_yes(owner, monkeypatch):
    owner.publish({PAGE: page(l2="Fix.")})
    before, shown = owner.state(), owner.slm("update", "--dry-run")
    assert shown.code == 0 and PAGE in shown.out and owner.state() == before
    assert "no terminal" in owner.refused("update")
    monkeypatch.setattr(sys.stdin, "isatty", lambda: True)
    monkeypatch.setattr("builtins.input", lambda _: "")
    assert "Nothing was changed" in owner.refused("update")
    monkeypatch.setattr("builtins.input", lambda _: owner.edit({PAGE: "Meanwhile.\n"}) or "y")
    assert "just been edited" in owner.slm("update").err and owner.read(PAGE) == "Meanwhile.\n"
    owner.edit({PAGE: page()})
    monkeypatch.setattr("builtins.input", lambda _: " Yes")
    assert owner.slm("update").code == 0 and owner.read(PAGE) == page(l2="Fix.")


@pytest.mark.parametrize(
    "saved", [str, lambda text: text.replace("\n", "\r\n"), lambda text: "\ufeff" + text]
)
def test_edits_and_the_way_of_saving_stay_through_two_updates_and_an_undo(owner, saved):
    owner.edit({PAGE: saved(page(l8="Mine: λ.")).rstrip(), MASTER: saved(page())})
    owner.publish({PAGE: page(l2="Fix."), MASTER: page(l2="Fix.")})
    assert f"Merged with your edits (1): {PAGE}" in owner.update()
    assert owner.read(MASTER) == saved(page(l2="Fix."))
    owner.publish({PAGE: page(l2="Better fix.")}, "2.0.0")
    owner.update()
    assert owner.read(PAGE) == saved(page(l2="Better fix.", l8="Mine: λ."))
    owner.edit({PAGE: saved(page(l2="Better fix.", l5="Since.", l8="Mine: λ."))})
    owner.update("--undo")
    assert owner.read(PAGE) == saved(page(l2="Fix.", l5="Since.", l8="Mine: λ."))


def test_a_conflict_is_marked_and_named_until_it_is_resolved(owner):
    owner.edit({PAGE: page(l2="Mine.")})
    before = owner.state()
    owner.publish({PAGE: page(l2="Fix.", l8="Other fix.")})
    owner.update()
    marked = "<<<<<<< yours\nMine.\n=======\nFix.\n>>>>>>> slm 1.10.0"
    assert owner.read(PAGE) == page(l2=marked, l8="Other fix.")
    status = owner.slm("status")
    assert status.code == 0 and PAGE in status.err
    assert PAGE in owner.refused("book") and PAGE in owner.refused("update", "--yes")
    owner.update("--undo")
    assert owner.state() == before
    owner.update()
    owner.edit({PAGE: page(l2="Both.", l8="Other fix.")})
    assert owner.slm("status").err == "" and not owner.has(".slm-conflicts")
    owner.update("--undo")
    marked = "<<<<<<< yours\nBoth.\n=======\nMine.\n>>>>>>> before the update"
    assert owner.read(PAGE) == page(l2=marked) and PAGE in owner.slm("status").err


def test_marks_in_a_master_reach_no_student(owner):
    owner.edit({MASTER: page(l2="Mine.")})
    owner.publish({MASTER: page(l2="Fix.")})
    owner.update()
    assert MASTER in owner.refused("release") and MASTER in owner.refused("grade", "01-lab")


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-le", "cp1252"])
def test_what_is_not_utf_8_is_kept_with_the_new_version_beside_it(owner, encoding):
    own = {PAGE: page(l8="Café.").encode(encoding), "book/picture.png": b"\0mine"}
    owner.edit(own)
    owner.publish({PAGE: page(l2="Fix."), "book/picture.png": b"\0two"})
    owner.update()
    assert own.items() <= owner.state().items()
    assert owner.read(f"{PAGE}.slm-new") == page(l2="Fix.")
    assert sorted(files_in(owner.root / "book")) == ["01-one.md", "02-two.md", "picture.png"]
    assert f"{PAGE}.slm-new" in owner.slm("status").err


def test_what_the_owner_deleted_stays_away_with_all_that_belongs_to_it(owner):
    owner.edit({"book/02-two.md": None, MASTER: None, "solutions/01-lab/tasks.py": None})
    shutil.rmtree(owner.root / "docs")
    unwanted = [
        "book/02-two.md",
        "book/slides/02-two.md",
        "solutions/01-lab/worked.md",
        "docs/a.md",
    ]
    owner.publish(dict.fromkeys([*unwanted, "book/slides/01-one.md"], "New.\n"))
    assert "belong to (4)" in owner.update()
    assert not any(map(owner.has, unwanted)) and owner.has("book/slides/01-one.md")


def test_the_owners_lab_is_not_mixed_with_a_new_one_of_the_same_id(owner):
    own = dict.fromkeys(OTHER_LAB, "Mine.\n")
    owner.edit(own)
    more = {"solutions/02-new/worked.md": "New.\n", "exercises/02-new/02-new.ipynb": "{}"}
    owner.publish(OTHER_LAB | more)
    owner.update()
    assert {name: owner.read(name) for name in own} == own and not any(map(owner.has, more))
    assert owner.read("solutions/02-new/worked.md.slm-new") == "New.\n"


def test_a_lab_that_goes_stays_whole_if_the_owner_has_edited_it(owner):
    owner.edit({MASTER: page(l2="Mine.")})
    owner.publish({MASTER: None, "solutions/01-lab/tasks.py": None} | OTHER_LAB)
    assert "kept for your edits (2)" in owner.update()
    owner.edit({"solutions/02-new/tasks.py": "Since.\n"})
    owner.update("--undo")
    assert owner.read(MASTER) == page(l2="Mine.") and owner.has("solutions/01-lab/tasks.py")
    assert [owner.read(name) for name in OTHER_LAB] == ["New.\n", "Since.\n"]


@pytest.mark.parametrize("trace", [{NOTEBOOK: '{"url": 1}'}, {"handouts/01-lab.zip": "zip"}])
def test_a_released_notebook_is_left_to_the_next_release(owner, trace):
    owner.edit(trace)
    before = owner.read(NOTEBOOK)
    owner.publish({MASTER: page(l2="Fix."), NOTEBOOK: "{}"})
    assert "Conflicts" not in owner.update() and owner.read(NOTEBOOK) == before


def test_an_exam_that_is_set_is_named_when_the_bank_changes(owner):
    owner.edit({"exams/june/A.pdf": "paper"})
    owner.publish({"solutions/problems/01-one/a.py": "New.\n"})
    assert "may give other papers" in owner.update()


def test_the_settings_and_the_ignore_rules_merge_without_marks(owner):
    settings, rules = owner.read("course.toml"), owner.read(".gitignore")
    own = settings.replace("# processes = 8", "processes = 3")
    owner.edit({"course.toml": own, ".gitignore": rules + "/mine/\n"})
    new = settings.replace("# file_mb", "# memory_mb = 1\n# file_mb")
    owner.publish({"course.toml": new, ".gitignore": rules + "/marks/\n"})
    assert "Conflicts" not in owner.update()
    assert owner.read("course.toml") == new.replace("# processes = 8", "processes = 3")
    assert owner.read(".gitignore") == rules + "/mine/\n/marks/\n"


@pytest.mark.parametrize(
    "old, new",
    [
        ("# file_mb = 64", "file_mb = 4"),
        ("[limits]", "[limits]\n[collect]"),
        ("= 0", "= 0\n[book]"),
    ],
)
def test_a_merge_never_moves_a_setting_or_breaks_the_file(owner, old, new):
    settings = owner.read("course.toml")
    own = "[book]\n" + settings.replace("# file_mb = 64", "file_mb = 3")
    owner.edit({"course.toml": own})
    owner.publish({"course.toml": settings.replace(old, new)})
    owner.update()
    assert owner.read("course.toml") == own and owner.has("course.toml.slm-new")
    assert read_settings(owner.root / "course.toml").limits.file_mb == 3
    owner.edit({"course.toml": "[broken"})
    owner.update("--undo")
    assert owner.read("course.toml") == "[broken" and not owner.has("course.toml.slm-new")


def test_it_refuses_to_go_backwards_or_to_guess(owner):
    owner.publish({PAGE: "Older.\n"}, "1.8.5")
    assert "at version 1.9.0" in owner.refused("update", "--yes")
    owner.edit({".slm-base": (owner.root / ".slm-base").read_bytes()[:-30]})
    assert ".slm-base is damaged" in owner.refused("update", "--yes")
    owner.edit({"slmcourse/_cli.py": "", ".git/HEAD": ""})
    assert "git pull" in owner.refused("update", "--yes")


@pytest.mark.skipif(not shutil.which("git"), reason="it needs git")
def test_the_base_survives_a_clone_of_the_owners_repository(owner, tmp_path, monkeypatch):
    owner.edit({PAGE: page(l8="Mine.")})
    git = ["git", "-c", "user.name=Owner", "-c", "user.email=", "-c", "core.autocrlf=true"]
    for command in (["init"], ["add", "."], ["commit", "-m", "Mine"], ["clone", ".", "../clone"]):
        subprocess.run([*git, *command], check=True, capture_output=True)
    owner.root = tmp_path / "clone"
    monkeypatch.chdir(owner.root)
    owner.publish({PAGE: page(l2="Fix.")})
    owner.update()
    assert owner.read(PAGE) == page(l2="Fix.", l8="Mine.").replace("\n", "\r\n")


EDITS = st.lists(
    st.sampled_from(["keep"] * 4 + ["drop", "change", "add"]), min_size=12, max_size=12
)


@settings(max_examples=200)
@given(EDITS, EDITS)
def test_no_line_is_lost_that_neither_side_removed(mine, theirs):
    base = [f"{n}\n" if n % 3 else "\n" for n in range(12)]

    def edited(edits, who):
        for n, (line, edit) in enumerate(zip(base, edits, strict=True)):
            yield from [line] * (edit in ("keep", "add"))
            yield from [f"{who} {n}\n"] * (edit in ("change", "add"))

    own, new = list(edited(mine, "own")), list(edited(theirs, "new"))
    merged = merge("a.md", *("".join(lines).encode() for lines in (base, own, new)), "slm 2")
    for side, other in ((own, new), (new, own)):
        due = [line for line in side if line.strip() and (line not in base or line in other)]
        assert set(due) <= set(merged.decode().splitlines(True))
