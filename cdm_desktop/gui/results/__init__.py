"""The views of a diagnosis, one tab each."""
