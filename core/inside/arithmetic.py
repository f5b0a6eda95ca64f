"""How one number comes about: patch × kernel + bias, the activation, and the pooling window."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from core.arrays import Array
from core.inside.blocks import Block
from core.inside.flow import Flow
from core.inside.windows import windows, with_border
from core.layers import Conv, Dense, Layer, MaxPool, Pool
from core.trace import unit_weights

Cell = tuple[int, int]
"""A row and a column, from 0."""


class Box(NamedTuple):
    """Cells of a map. It starts below 0, or ends past the edge, where it covers padding."""

    top: int
    left: int
    height: int = 1
    width: int = 1


@dataclass(frozen=True, eq=False)
class WeightedSum:
    """total = Σ inputs · weights + bias. The arrays are (channels, height, width) or (n,)."""

    inputs: Array
    weights: Array
    products: Array
    by_channel: Array
    """The products summed over each input map."""
    bias: float
    total: float
    box: Box | None
    """Where a convolution's kernel stands on its input."""


@dataclass(frozen=True)
class Change:
    """What a layer that keeps the shape, such as an activation, made of the number."""

    layer: Layer
    before: float
    after: float


@dataclass(frozen=True, eq=False)
class Pooling:
    layer: Pool
    depth: int
    """Of the pooled maps, in `Flow.outputs`."""
    box: Box
    window: Array
    """(size, size), with the layer's border value where it covers padding."""
    own: Cell
    """Where the number that is being followed lies in the window."""
    winner: Cell | None
    """Where the largest lies, in a max-pool. In a tie, the one that gets the gradient."""
    cell: Cell
    """Where the result lies in the pooled map."""
    after: float

    def source(self, pooled: Cell) -> Cell:
        """The first cell of the window that makes a pooled cell."""
        row, column = (place * self.layer.stride - self.layer.pad for place in pooled)
        return row, column


@dataclass(frozen=True, eq=False)
class Arithmetic:
    weighted_sum: WeightedSum | None
    steps: list[Change | Pooling]
    left_out_by: Pool | None = None
    """A pooling layer none of whose windows holds the cell, so that the number ends there."""


def start_depth(block: Block) -> int:
    """Where a block's cells are picked: among its weighted sums, or else among the pixels."""
    return block.first + block.weighted


def strongest(flow: Flow, block: Block, unit: int) -> Cell:
    """A cell worth looking at: the map's largest."""
    values = np.atleast_2d(flow.outputs[start_depth(block)][unit])
    return divmod(int(values.argmax()), len(values[0]))


def loudest_input(flow: Flow, block: Block, unit: int) -> int:
    """The input map that adds the most to that cell."""
    weighted = _weighted_sum(flow, block.first, unit, strongest(flow, block, unit))
    return int(np.abs(weighted.by_channel).argmax()) if weighted else 0


def work_out(flow: Flow, block: Block, unit: int, cell: Cell = (0, 0)) -> Arithmetic:
    """Follow one cell of map `unit`, or one unit of a dense layer, to the end of its block."""
    weighted_sum = _weighted_sum(flow, block.first, unit, cell)
    steps: list[Change | Pooling] = []
    for index in range(start_depth(block), block.stop):
        layer = flow.network.layers[index]
        before, after = flow.outputs[index : index + 2]
        if isinstance(layer, Pool):
            if not (pooling := _pooling(layer, index + 1, before[unit], after[unit], cell)):
                return Arithmetic(weighted_sum, steps, layer)
            steps.append(pooling)
            cell = pooling.cell
        elif before.shape == after.shape:
            place = (unit, *cell)[: before.ndim]
            steps.append(Change(layer, float(before[place]), float(after[place])))
        else:  # a kind of layer that rearranges its input in a way that isn't known here
            break
    return Arithmetic(weighted_sum, steps)


def next_cell(cell: Cell, height: int, width: int) -> Cell:
    """In reading order, and round again from the start."""
    return divmod((cell[0] * width + cell[1] + 1) % (height * width), width)


def stop_near(layer: Conv, cell: Cell) -> Cell:
    """The output cell whose kernel is centred nearest to an input cell. It may lie off the map."""
    row, column = (
        round((place + layer.pad - (size - 1) // 2) / layer.stride)
        for place, size in zip(cell, (layer.height, layer.width), strict=True)
    )
    return row, column


def _weighted_sum(flow: Flow, index: int, unit: int, cell: Cell) -> WeightedSum | None:
    layer, inputs, box = flow.network.layers[index], flow.outputs[index], None
    if isinstance(layer, Conv):
        inputs = windows(layer, inputs)[:, *cell]
        top, left = (place * layer.stride - layer.pad for place in cell)
        box = Box(top, left, layer.height, layer.width)
    elif not isinstance(layer, Dense):
        return None
    weights = unit_weights(flow.network, index)[unit]
    bias = float(flow.network.parameters[index]["bias"][unit])
    with np.errstate(all="ignore"):
        products = inputs.astype(np.float64) * weights
        by_channel = products.reshape(len(products), -1).sum(axis=1)
        total = float(by_channel.sum() + bias)
    return WeightedSum(inputs, weights, products, by_channel, bias, total, box)


def _pooling(layer: Pool, depth: int, before: Array, after: Array, cell: Cell) -> Pooling | None:
    """The last window that holds the cell, if any does."""
    size, stride, pad = layer.size, layer.stride, layer.pad
    row, column = (min((p + pad) // stride, n - 1) for p, n in zip(cell, after.shape, strict=True))
    box = Box(row * stride - pad, column * stride - pad, size, size)
    own = cell[0] - box.top, cell[1] - box.left
    if max(own) >= size:
        return None
    bordered = with_border(before[None], pad, layer.border)[0]
    window = bordered[row * stride :, column * stride :][:size, :size]
    # The engine pools down the rows first, so a tie goes to the leftmost column.
    across, down = divmod(int(window.T.argmax()), size)
    winner = (down, across) if isinstance(layer, MaxPool) else None
    return Pooling(layer, depth, box, window, own, winner, (row, column), float(after[row, column]))
