"""Report content, drawn."""
