"""All that depends on nbgrader: its gradebook, its notebooks and its hidden test."""
