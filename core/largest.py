"""Choosing what to show when there is no room for all."""

import numpy as np

from core.arrays import Array, Indices


def largest(values: Array, count: int) -> Indices:
    """The positions of the `count` largest values, in their own order. Ties go to the first."""
    return np.sort(np.argsort(-values, kind="stable")[:count])
