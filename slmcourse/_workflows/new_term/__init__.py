"""`slm new-term`: archive a class, clear it away, and move the course to the next term."""
