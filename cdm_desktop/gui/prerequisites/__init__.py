"""The canvas on which prerequisites are drawn."""
