"""What `slm` shows on a terminal: its help, and the bar of long work."""

import io
import re
from pathlib import Path

import pytest

from slmcourse import _commands
from slmcourse._cli import main
from slmcourse._progress import tracked


class Terminal(io.StringIO):
    def isatty(self):
        return True


def test_the_help_lists_every_command_once_under_a_job(capsys):
    with pytest.raises(SystemExit):
        main(["--help"])
    jobs = re.findall(r"^[A-Z].*:\n((?:  \w.*\n)+)", capsys.readouterr().out, flags=re.M)
    listed = [line.split()[0].replace("-", "_") for job in jobs for line in job.splitlines()]
    modules = Path(_commands.__file__).parent.glob("[a-z]*.py")
    assert sorted(listed) == sorted(path.stem for path in modules)
    assert len(jobs) > 1


def test_without_a_command_the_help_is_shown(capsys):
    with pytest.raises(SystemExit) as stop:
        main([])
    assert stop.value.code == 2 and "  new-term" in capsys.readouterr().err


def test_the_bar_goes_to_a_terminal_and_leaves_piped_output_alone(capsys, monkeypatch):
    def work():
        for item in tracked("Grading [bold]", "ab", 2):
            print(item)

    work()
    assert capsys.readouterr() == ("a\nb\n", "")
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setattr("sys.stderr", terminal := Terminal())
    work()
    assert capsys.readouterr().out == "a\nb\n"
    assert "Grading [bold]" in terminal.getvalue() and "100%" in terminal.getvalue()
