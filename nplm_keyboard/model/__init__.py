"""A model's folder, and its passes in NumPy."""
