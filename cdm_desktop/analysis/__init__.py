"""What a diagnosis means."""
