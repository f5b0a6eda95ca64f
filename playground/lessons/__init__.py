"""A lesson each."""
