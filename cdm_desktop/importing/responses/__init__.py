"""From grids to students' responses."""
