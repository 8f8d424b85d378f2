"""Whether the test can be trusted: its checks, their findings, and the fixes."""
