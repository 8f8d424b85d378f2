"""Sharing the work on blocks of students among threads or processes."""
