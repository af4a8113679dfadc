"""The judge's end of the workers, in which students' code runs confined and within limits."""
