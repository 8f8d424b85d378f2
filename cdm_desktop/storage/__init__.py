"""The project file, recovery files and the log."""
