"""`slm update`: merge a new release into a course, and take that back."""
