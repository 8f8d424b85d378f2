"""Faults in a test that its answers point to, each with its evidence and its fix."""
