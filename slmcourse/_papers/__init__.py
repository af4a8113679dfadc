"""Exams and tutorial sheets: which problems they hold, and how they are printed."""
