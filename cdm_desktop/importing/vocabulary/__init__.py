"""What the words and signs in a file's cells stand for."""
