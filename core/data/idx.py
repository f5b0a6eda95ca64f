"""The idx format in which MNIST is published."""

import math

import numpy as np

from core.arrays import Pixels, Shape
from core.errors import InputError


def idx_shape(start: bytes, name: str) -> Shape:
    """Two zero bytes, the type (8: bytes), the number of axes, their lengths, then the values."""
    axes = start[3] if len(start) >= 4 else 0
    if start[:3] != b"\0\0\x08" or not 1 <= axes <= 4 or len(start) < 4 + 4 * axes:
        raise InputError(f"{name} is not an idx file of bytes.")
    return tuple(np.frombuffer(start, ">u4", count=axes, offset=4).tolist())


def parse_idx(content: bytes, name: str) -> Pixels:
    shape = idx_shape(content, name)
    values = np.frombuffer(content, np.uint8, offset=4 + 4 * len(shape))
    if len(values) != math.prod(shape):
        raise InputError(
            f"{name} is damaged: it promises {math.prod(shape):,} values and has {len(values):,}."
        )
    return values.reshape(shape)
