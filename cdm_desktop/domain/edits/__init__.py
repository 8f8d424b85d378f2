"""Edits, each of which returns a changed project or refuses."""
