"""Opening a project of format 1 as today's values."""
