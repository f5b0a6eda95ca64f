"""A shortcut for 3×3 and 5×5 convolutions with many channels. Only the rounding differs.

Four output rows of a kernel three high take 4 · 3 = 12 products of rows. Winograd's method takes
6 (Lavin and Gray, 2016), and for a kernel five high 8 in place of 20, by mixing rows first:

    4 rows of y = after · [ (kernel · the kernel's rows) ∘ (before · 6 or 8 rows of x) ]

where ∘ takes the rows pair by pair, and convolves along the width in the usual way.
"""

import math
from dataclasses import dataclass
from functools import cache, reduce
from typing import NamedTuple

import numpy as np

from core.arrays import Array, Shape
from core.layers.base import UNUSED, Backward, Context
from core.layers.conv import Conv
from core.layers.products import product
from core.layers.windows import padded
from core.memory import empty
from core.threads import spread

BAND = 4
"""So many output rows are computed together."""

CACHED_VALUES = 200_000
"""So many values of patches stay in the cache until they are multiplied."""

POINTS = 0, 1, -1, 2, -2, 0.5, -0.5
"""Any would do. These round least."""


class Mixing(NamedTuple):
    before: Array
    kernel: Array
    after: Array


@cache
def _mixing(size: int, dtype: np.dtype) -> Mixing:
    """To convolve is to multiply polynomials: evaluate both, multiply, and interpolate."""
    count = BAND + size - 1

    def evaluation(terms: int) -> Array:
        leading_term = np.eye(terms)[-1]  # the "value at ∞"
        return np.vstack([np.vander(POINTS[: count - 1], terms, increasing=True), leading_term])

    matrices = np.linalg.inv(evaluation(count)).T, evaluation(size), evaluation(BAND).T
    return Mixing(*(np.ascontiguousarray(matrix, dtype) for matrix in matrices))


@dataclass(frozen=True)
class WinogradConv:
    conv: Conv

    @staticmethod
    def suits(conv: Conv, shape: Shape, training: bool) -> bool:
        """With few channels the mixing costs more than it saves. So does dx of shrinking maps."""
        size, lost = conv.height, conv.height - 1 - 2 * conv.pad
        plain = size == conv.width in (3, 5) and conv.stride == 1 and conv.pad < size
        wide = min(shape[1], conv.filters) >= 16
        return plain and wide and not (training and lost > shape[2] / 4)

    def forward(self, x: Array, context: Context) -> tuple[Array, Backward]:
        if x.shape[-1] < 4 and context.gradients is None:
            return self.conv.forward(x, context)
        weight, pad, size = context.parameters["weight"], self.conv.pad, self.conv.height
        y, _ = _convolve(x, weight, pad)
        _lines(y)[:] += context.parameters["bias"][:, None]

        def backward(dy: Array) -> Array:
            # dx is a convolution too: of dy, with the kernels turned round.
            assert context.gradients is not None
            dx, d_kernels = _convolve(dy, _turned(weight), size - 1 - pad, against=x)
            d_turned = _turned(context.gradients["weight"]).transpose(1, 2, 3, 0)
            d_weight = _mixing(size, x.dtype).kernel.T @ d_kernels.reshape(len(d_kernels), -1)
            d_turned[:] = d_weight.reshape(d_turned.shape)
            context.gradients["bias"][:] = np.einsum("rfn->f", _lines(dy))
            return dx

        return y, backward


def _convolve(
    x: Array, weight: Array, pad: int, against: Array | None = None
) -> tuple[Array, Array]:
    """y, band by band, and the gradient of Σ y · `against` for the mixed kernels."""
    (height, channels, width, batch), (filters, size) = x.shape, weight.shape[:2]
    rows, columns = (side + 2 * pad - size + 1 for side in (height, width))
    before, kernel, after = _mixing(size, x.dtype)
    bands, count, length = math.ceil(rows / BAND), len(before), columns * batch

    kernels = (kernel @ weight.swapaxes(0, 1).reshape(size, -1)).reshape(count, filters, -1)
    if against is not None:
        against = padded(against, 0, rows=BAND * bands).reshape(bands, BAND, -1)
    x = padded(x, pad, rows=BAND * bands + size - 1)
    y = empty((bands, BAND, filters * length), x.dtype)
    # The rows of each band, as each column of the kernel sees them. So mixing is im2col too.
    row, channel, column, item = x.strides
    strides = BAND * row, channel, column, row, item
    windows = np.ndarray((bands, channels, size, count, length), x.dtype, x.data, strides=strides)

    def convolve_bands(some: slice) -> Array:
        patches = empty((len(y[some]), count, channels, size, length), x.dtype)
        np.matmul(before, windows[some], out=patches.transpose(0, 2, 3, 1, 4))
        patches = patches.reshape(-1, count, channels * size, length)
        mixed = product(kernels, patches).reshape(-1, count, filters * length)
        np.matmul(after, mixed, out=y[some])
        if against is None:
            return UNUSED
        np.matmul(after.T, against[some], out=mixed)
        shares = product(patches, mixed.reshape(-1, count, filters, length).mT)
        return reduce(np.add, list(shares))

    step = max(1, CACHED_VALUES // windows[0].size)
    pieces = [slice(band, band + step) for band in range(0, bands, step)]
    d_kernels = reduce(np.add, spread(convolve_bands, pieces, worthwhile=batch > 32))
    return y.reshape(-1, filters, columns, batch)[:rows], d_kernels


def _lines(maps: Array) -> Array:
    """A view as (height, channels, width · batch)."""
    return maps.reshape(*maps.shape[:2], -1)


def _turned(weight: Array) -> Array:
    """A view of the kernels turned half round, with filters and channels swapped."""
    return weight[:, ::-1, :, ::-1].swapaxes(0, 2)
