"""Students, class lists, and the one answer to "is this the same child?"."""
