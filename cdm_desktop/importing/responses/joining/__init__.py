"""Joining several tables into one, with a row for each child."""
