"""From a grid to the one mapping that says what each of its columns and rows holds."""
