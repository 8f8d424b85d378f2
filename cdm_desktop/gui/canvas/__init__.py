"""The prerequisite canvas. A gesture edits the document, and the scene redraws from it."""
