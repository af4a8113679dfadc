"""The student's helpers: checks, data sets and plots. It holds no graded answer."""

from slmkit._checks import check, load_checks, practice, ready, summary

__all__ = ["check", "load_checks", "practice", "ready", "summary"]
