"""From stored facts to a grade. Nothing here reads or writes a file."""
