"""What a student hands in: reading it, repairing it, and finding the code to run."""
