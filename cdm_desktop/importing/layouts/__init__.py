"""One module for each way that a table of responses is laid out."""
