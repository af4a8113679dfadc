"""Grades put into words and tables: summary, status, feedback, export and class report."""
