"""From text files and workbooks to grids of text."""
