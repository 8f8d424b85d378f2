"""Immutable values and their rules."""
