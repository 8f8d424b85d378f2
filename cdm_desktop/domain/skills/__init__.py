"""Skills, their prerequisites, and the Q-matrix."""
