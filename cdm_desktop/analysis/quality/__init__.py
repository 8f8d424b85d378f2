"""Whether a test can be trusted: one module per check."""
