"""A shortcut for wide 3×3 convolutions. It gives the same result, but for rounding.

Four output rows of a kernel three high take 4 · 3 = 12 products of rows. Winograd's F(4, 3)
takes 6 (Lavin and Gray, 2016), by mixing rows before and after:

    4 rows of y = AFTER · [ (KERNEL · 3 rows of the kernel) ∘ (BEFORE · 6 rows of x) ]

where ∘ multiplies row by row, and convolves along the width in the usual way.
"""

import math
from dataclasses import dataclass

import numpy as np

from core.arrays import Array
from core.layers.base import UNUSED, Backward, Context
from core.layers.conv import Conv
from core.layers.products import product
from core.layers.windows import padded
from core.memory import empty
from core.threads import spread

# Each row stands for a polynomial's value at 0, 1, −1, 2, −2 or ∞.
BEFORE = np.array(
    [
        [4, 0, -5, 0, 1, 0],
        [0, -4, -4, 1, 1, 0],
        [0, 4, -4, -1, 1, 0],
        [0, -2, -1, 2, 1, 0],
        [0, 2, -1, -2, 1, 0],
        [0, 4, 0, -5, 0, 1],
    ],
    np.float32,
)
KERNEL = np.array([[6, 0, 0], [-4, -4, -4], [-4, 4, -4], [1, 2, 4], [1, -2, 4], [0, 0, 24]]) / 24
AFTER = np.array(
    [[1, 1, 1, 1, 1, 0], [0, 1, -1, 2, -2, 0], [0, 1, 1, 4, 4, 0], [0, 1, -1, 8, -8, 1]], np.float32
)


@dataclass(frozen=True)
class WinogradConv:
    conv: Conv

    @staticmethod
    def suits(conv: Conv, channels: int) -> bool:
        """With fewer channels or filters, the mixing costs more than it saves."""
        plain = (conv.height, conv.width, conv.stride) == (3, 3, 1) and conv.pad <= 2
        return plain and min(channels, conv.filters) >= 16

    def forward(self, x: Array, context: Context) -> tuple[Array, Backward]:
        if x.shape[-1] < 4 and context.gradients is None:
            return self.conv.forward(x, context)
        weight, pad = context.parameters["weight"], self.conv.pad
        y, _ = _convolve(x, weight, pad)
        _lines(y)[:] += context.parameters["bias"][:, None]

        def backward(dy: Array) -> Array:
            # dx is a convolution too: of dy, with the kernels turned round.
            assert context.gradients is not None
            dx, d_kernels = _convolve(dy, _turned(weight), 2 - pad, against=x)
            d_turned = _turned(context.gradients["weight"]).swapaxes(0, 1)
            d_turned[:] = _mix(KERNEL.T, d_kernels).reshape(d_turned.shape)
            context.gradients["bias"][:] = np.einsum("rfn->f", _lines(dy))
            return dx

        return y, backward


def _convolve(
    x: Array, weight: Array, pad: int, against: Array | None = None
) -> tuple[Array, Array]:
    """y, in bands of four rows, and the gradient of Σ y · `against` for the mixed kernels."""
    height, channels, width, batch = x.shape
    rows, columns = height + 2 * pad - 2, width + 2 * pad - 2
    kernels = _mix(KERNEL, weight.swapaxes(0, 1)).reshape(6, len(weight), -1)

    bands = math.ceil(rows / 4)
    x = padded(x, pad, rows=4 * bands + 2)
    y = empty((4 * bands, len(weight), columns, batch), x.dtype)
    # Six rows of each band, as each column of the kernel sees them. So mixing is im2col too.
    row, channel, column, item = x.strides
    shape, strides = (bands, channels, 3, 6, columns * batch), (4 * row, channel, column, row, item)
    windows = np.ndarray(shape, x.dtype, x.data, strides=strides)

    def convolve_band(band: int) -> Array:
        four = slice(4 * band, 4 * band + 4)
        patches = empty((6, 3 * channels, columns * batch), x.dtype)
        by_window = patches.reshape(6, channels, 3, -1).transpose(1, 2, 0, 3)
        np.matmul(BEFORE, windows[band], out=by_window)
        _mix(AFTER, product(kernels, patches), out=y[four])
        if against is None:
            return UNUSED
        return product(_lines(_mix(AFTER[: rows - four.start].T, against[four])), patches.mT)

    first, *others = spread(convolve_band, range(bands), worthwhile=batch > 32)
    return y[:rows], sum(others, first)


def _mix(matrix: Array, rows: Array, out: Array | None = None) -> Array:
    """out[i] = Σ matrix[i, j] · rows[j]"""
    out = empty((len(matrix), *rows.shape[1:]), rows.dtype) if out is None else out
    flat = rows.reshape(len(rows), -1)
    np.matmul(matrix.astype(rows.dtype), flat, out=out.reshape(len(out), -1))
    return out


def _lines(maps: Array) -> Array:
    """A view as (height, channels, width · batch)."""
    return maps.reshape(*maps.shape[:2], -1)


def _turned(weight: Array) -> Array:
    """A view of the kernels turned half round, with filters and channels swapped."""
    return weight[:, ::-1, :, ::-1].swapaxes(0, 2)
