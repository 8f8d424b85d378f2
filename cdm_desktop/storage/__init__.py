"""Project, model and recovery files, the folder of reports and the log."""
