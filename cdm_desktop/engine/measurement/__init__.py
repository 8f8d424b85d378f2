"""Measurement models: the chance of a right answer, given a student's skills."""
