"""From what an answer returns to a verdict, and the remarks on it."""
