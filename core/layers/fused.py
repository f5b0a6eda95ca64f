"""A shortcut for a first convolution that is followed by pooling. It gives the same result.

The first layer's maps are the largest, and picking the cells of each pooling window out of them
takes longer than the convolution. So each cell of the window gets a convolution of its own:

    conv's output     a b a b          here     a a    b b    c c    d d
                      c d c d                   a a    b b    c c    d d
                      a b a b
                      c d c d          and pooling is the maximum of four whole arrays.
"""

from dataclasses import dataclass

from core.arrays import Array, Shape
from core.layers.base import UNUSED, Backward, Context
from core.layers.conv import Conv
from core.layers.pooling import Pool
from core.layers.products import product, summed_product
from core.layers.windows import cells, padded


@dataclass(frozen=True)
class ConvThenPool:
    conv: Conv
    pool: Pool
    shape: Shape
    """Of the pooled maps."""

    def forward(self, x: Array, context: Context) -> tuple[Array, Backward]:
        conv, pool, x = self.conv, self.pool, padded(x, self.conv.pad)
        rows, _, columns = self.shape
        stride = conv.stride * pool.stride
        window = []  # the patches behind each cell of the pooling window
        for across in range(pool.size):
            patches = conv.im2col(x[:, :, across * conv.stride :], columns, stride)
            window += [patches[cells(down, rows, pool.stride)] for down in range(pool.size)]

        kernels = conv.kernels(context.parameters)
        y, winners = pool.combine((product(kernels, cell) for cell in window), context)

        def backward(dy: Array) -> Array:
            shares = pool.share(dy.reshape(rows, conv.filters, -1), winners, len(window))
            parts = list(map(summed_product, shares, reversed(window), strict=True))
            conv.store_gradients(sum(parts[1:], parts[0]), context)
            return UNUSED

        return y.reshape(rows, conv.filters, columns, -1), backward
