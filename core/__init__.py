"""The engine: networks, training and data, in NumPy and SciPy."""
