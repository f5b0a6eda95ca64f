"""The idx format in which MNIST is published."""

import math

import numpy as np

from core.arrays import Pixels
from core.errors import InputError


def parse_idx(content: bytes, name: str) -> Pixels:
    """Two zero bytes, the type (8: bytes), the number of axes, their lengths, then the values."""
    if len(content) < 4 or content[:3] != b"\0\0\x08" or len(content) < 4 + 4 * content[3]:
        raise InputError(f"{name} is not an idx file of bytes.")
    shape = np.frombuffer(content, ">u4", count=content[3], offset=4).tolist()
    values = np.frombuffer(content, np.uint8, offset=4 + 4 * len(shape))
    if len(values) != math.prod(shape):
        raise InputError(
            f"{name} is damaged: it promises {math.prod(shape):,} values and has {len(values):,}."
        )
    return values.reshape(shape)
