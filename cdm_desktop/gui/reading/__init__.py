"""A file as it was read, and the controls that correct the reading."""
