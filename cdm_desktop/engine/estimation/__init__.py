"""The EM loop, and the methods that are built on it."""
