"""A course folder: its paths, its settings, and links into its book."""

from slmcourse._course.folder import Course

__all__ = ["Course"]
