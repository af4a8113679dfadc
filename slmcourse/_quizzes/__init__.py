"""Quizzes for an LMS: problems and quick checks -> groups of questions -> Moodle XML or QTI."""
