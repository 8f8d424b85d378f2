"""From grids to class lists and teachers' comments."""
