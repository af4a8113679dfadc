"""The marking page: on this computer, and as packets that a team of markers takes away."""
