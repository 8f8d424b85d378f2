"""The skills editor. A gesture edits the document, and the grid and panels redraw from it."""
