"""Files to domain values."""
