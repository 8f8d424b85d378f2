"""Structural models: how likely each skill profile is."""
