"""Comparing settings fairly: on data, by paired runs, and on surfaces that can be seen whole."""
