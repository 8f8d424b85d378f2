"""Adding, naming and switching between tests."""
