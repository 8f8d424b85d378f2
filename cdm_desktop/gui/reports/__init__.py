"""The screen on which reports are previewed, written and printed."""
