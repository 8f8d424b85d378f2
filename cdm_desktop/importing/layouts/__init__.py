"""One module for each way that a table of responses is laid out. A layout only says what columns hold."""
