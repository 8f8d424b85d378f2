"""The screen on which responses are read and corrected."""
