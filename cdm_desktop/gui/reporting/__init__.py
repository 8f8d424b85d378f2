"""The parts of the Reports step."""
