"""Matrix products, cut up to suit the processor. Each equals the plain `@` in its docstring."""

import numpy as np

from core.arrays import Array
from core.threads import spread


def worth_sharing(a: Array, b: Array) -> bool:
    return a.size * b.shape[1] > 20_000_000


def wide_product(a: Array, b: Array) -> Array:
    """a @ b"""
    if not worth_sharing(a, b):
        return a @ b
    half = len(b) // 2
    first, second = spread(lambda s: a[:, s] @ b[s], [slice(half), slice(half, None)])
    first += second
    return first


def rows_product(a: Array, b: Array) -> Array:
    """a @ b"""
    return a @ b


def summed_product(a: Array, b: Array) -> Array:
    """(a @ b.mT).sum(axis=0)"""
    return np.add.reduce(a @ b.mT)
