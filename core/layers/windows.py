"""The geometry of a window that slides over feature maps, for convolution and pooling."""

import numpy as np

from core.arrays import Array, Shape
from core.errors import InputError
from core.memory import empty


def stops(length: int, size: int, stride: int, pad: int = 0) -> int:
    """At how many places a window stops along one side."""
    return (length + 2 * pad - size) // stride + 1


def slide(shape: Shape, height: int, width: int, stride: int, pad: int) -> tuple[int, int]:
    """The height and width of the output, for an input of `shape` (height, channels, width)."""
    if len(shape) != 3:
        raise InputError("It needs a picture, not a dense layer's output. Move it before that.")
    rows, columns = stops(shape[0], height, stride, pad), stops(shape[2], width, stride, pad)
    if min(rows, columns) < 1:
        raise InputError(
            f"Its {height}×{width} window is larger than its {shape[0]}×{shape[2]} input. "
            "Make the window smaller, add padding, or remove an earlier pooling layer."
        )
    return rows, columns


def cells(offset: int, count: int, stride: int) -> slice:
    """Where cell number `offset` of the window lies, at each of its `count` stops."""
    return slice(offset, offset + (count - 1) * stride + 1, stride)


def padded(x: Array, pad: int, value: float = 0, rows: int | None = None) -> Array:
    """Feature maps with a border of `value`, `pad` cells wide, or as deep as makes `rows`."""
    height, channels, width, batch = x.shape
    rows = rows or height + 2 * pad
    if rows == height:
        return np.ascontiguousarray(x)
    result = empty((rows, channels, width + 2 * pad, batch), x.dtype)
    result[:pad] = result[pad + height :] = value
    result[:, :, :pad] = result[:, :, pad + width :] = value
    result[pad : pad + height, :, pad : pad + width] = x
    return result


def unpadded(x: Array, pad: int) -> Array:
    return x[pad:-pad, :, pad:-pad] if pad else x
