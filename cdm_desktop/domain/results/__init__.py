"""Methods, fitted models and diagnoses."""
