"""From grids to Q-matrices and prerequisites."""
