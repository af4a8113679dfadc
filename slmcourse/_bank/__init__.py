"""The bank of problems: loading it, drawing instances for a purpose, and auditing it."""
