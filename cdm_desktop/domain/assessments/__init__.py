"""A test: its questions, its answers, staff's changes, and its scored answers."""
