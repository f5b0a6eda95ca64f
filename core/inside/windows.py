"""The patches that a convolution sees, and the textbook's im2col. The engine's is leaner."""

from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from core.arrays import Array
from core.errors import InputError
from core.layers import Conv
from core.network import Network
from core.trace import unit_weights

MOST_ENTRIES = 4_000_000


def with_border(maps: Array, pad: int, value: float = 0) -> Array:
    return np.pad(maps, ((0, 0), (pad, pad), (pad, pad)), constant_values=value)


def windows(layer: Conv, maps: Array) -> Array:
    """(channels, height, width) in; (channels, rows, columns, kernel height, kernel width) out."""
    every = sliding_window_view(with_border(maps, layer.pad), (layer.height, layer.width), (1, 2))
    return every[:, :: layer.stride, :: layer.stride]


@dataclass(frozen=True, eq=False)
class MatrixProduct:
    """outputs = kernels · patches + biases"""

    kernels: Array
    """(filters, patch): a filter a row."""
    patches: Array
    """(patch, positions): a column for each stop of the kernel, in reading order."""
    outputs: Array
    """(filters, positions): a map a row."""
    map_width: int

    def position(self, cell: tuple[int, int]) -> int:
        return cell[0] * self.map_width + cell[1]


def im2col(network: Network, index: int, maps: Array) -> MatrixProduct:
    """The convolution `network.layers[index]` of its input `maps`, as one matrix product."""
    layer = network.layers[index]
    assert isinstance(layer, Conv)
    kernels = unit_weights(network, index).reshape(layer.filters, -1)
    seen = windows(layer, maps)
    if seen.size > MOST_ENTRIES:
        raise InputError(
            f"This layer's patch matrix has {seen.size:,} entries, and the limit for showing one "
            f"is {MOST_ENTRIES:,}. Pick a smaller layer."
        )
    patches = seen.transpose(0, 3, 4, 1, 2).reshape(kernels.shape[1], -1)
    with np.errstate(all="ignore"):
        outputs = kernels @ patches + network.parameters[index]["bias"][:, None]
    return MatrixProduct(kernels, patches, outputs, seen.shape[2])
