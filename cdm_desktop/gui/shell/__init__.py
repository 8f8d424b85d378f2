"""The main window, the open document, and the running of jobs."""
