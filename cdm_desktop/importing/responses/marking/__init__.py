"""Turning answers into scores: keys, forms, blanks and totals."""
