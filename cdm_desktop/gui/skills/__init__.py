"""The screen on which each question's skills are ticked."""
