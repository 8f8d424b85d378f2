"""Ways to infer skills from answers under a given model."""
