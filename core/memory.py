"""Fresh arrays that are quick to write."""

import ctypes
import math

import numpy as np
from numpy.typing import DTypeLike

from core.arrays import Array, Shape

LINE = 64

# After it has freed one block this large, glibc keeps smaller ones for reuse. Otherwise every
# temporary array is new memory from the system, and page faults double the time of a step.
np.empty(31 << 20, np.uint8)


def empty(shape: Shape, dtype: DTypeLike) -> Array:
    """`np.empty`, starting on a cache line. Vectors that straddle two lines take twice as long."""
    size = math.prod(shape)
    if size < 2048:
        return np.empty(shape, dtype)
    block = np.empty(size + LINE, dtype).data
    return np.ndarray(
        shape, dtype, block, -ctypes.addressof(ctypes.c_char.from_buffer(block)) % LINE
    )


def empty_like(x: Array) -> Array:
    return empty(x.shape, x.dtype)


def copy_of(x: Array) -> Array:
    result = empty_like(x)
    result[:] = x
    return result


def times(dy: Array, factor: Array) -> Array:
    """dy · factor. NumPy is slow to multiply by booleans, but quick to convert them first."""
    result = empty_like(dy)
    result[:] = factor
    result *= dy
    return result
