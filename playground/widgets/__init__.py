"""Pieces of page that more than one view uses."""
