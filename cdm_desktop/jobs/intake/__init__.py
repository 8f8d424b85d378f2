"""Taking files of responses into a test: reading them, and joining or replacing its answers."""
