"""The model, inference and estimation: arrays in, arrays out."""
