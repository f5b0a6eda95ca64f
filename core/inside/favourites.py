"""What a filter looks for: the patches of training pictures that excite it most."""

from dataclasses import dataclass

import numpy as np

from core.architecture import Architecture
from core.arrays import SIDE, Array, Indices, Pixels
from core.data.dataset import Dataset
from core.inside.arithmetic import Box, Cell
from core.inside.blocks import Block, Progress, outputs_at
from core.layers import Conv, Pool
from core.network import Network

SEARCHED = 2000
"""How many training pictures the page searches."""


@dataclass(frozen=True, eq=False)
class Favourites:
    """A row for each of `units`, the strongest first. A picture counts once, by its best patch."""

    units: range
    examples: Indices
    """(units, count) positions in the data set."""
    cells: Indices
    """(units, count, 2): the row and column of the unit's map."""
    responses: Array
    """(units, count), before the activation, whose flat ends would make ties."""
    searched: int


def favourites(
    network: Network,
    block: Block,
    data: Dataset,
    examples: Indices,
    count: int = 12,
    progress: Progress | None = None,
    units: range | None = None,
) -> Favourites:
    """Of `units`, or else of all the block's units."""
    units = units or range(len(network.parameters[block.first]["weight"]))
    chunks = outputs_at(network, block.summed, data.images[examples], progress)
    found = (_peaks(chunk[:, units.start : units.stop : units.step]) for chunk in chunks)
    peaks, cells = map(np.concatenate, zip(*found, strict=True))
    best = np.argsort(-peaks.T, axis=1, kind="stable")[:, :count]
    rows = np.arange(len(best))[:, None]
    places = cells[best, rows].astype(np.int64)
    return Favourites(units, examples[best], places, peaks[best, rows], len(examples))


def receptive_field(architecture: Architecture, index: int, cell: Cell) -> Box:
    """The pixels that a cell of a layer's output depends on."""
    (top, left), height, width = cell, 1, 1
    for i in range(index, -1, -1):
        layer = architecture.layers[i]
        if isinstance(layer, Conv | Pool):
            down, across = (
                (layer.height, layer.width) if isinstance(layer, Conv) else (layer.size,) * 2
            )
            top, left = top * layer.stride - layer.pad, left * layer.stride - layer.pad
            height, width = (height - 1) * layer.stride + down, (width - 1) * layer.stride + across
        elif architecture.shapes[i] != architecture.shapes[i + 1]:
            return Box(0, 0, SIDE, SIDE)
    return Box(int(top), int(left), height, width)


def patch(image: Pixels, box: Box) -> Pixels:
    """The pixels in a box, blank past the picture's edge. A side of 28 or more is kept whole."""
    places = [
        np.arange(start, start + length) if length < SIDE else np.arange(SIDE)
        for start, length in ((box.top, box.height), (box.left, box.width))
    ]
    rows, columns = (np.clip(place, -1, SIDE) + 1 for place in places)
    return np.pad(image, 1).take(rows, axis=0).take(columns, axis=1)


def favourite_patches(
    found: Favourites, architecture: Architecture, block: Block, data: Dataset, unit: int
) -> tuple[list[Box], Pixels]:
    """Where a unit's favourites lie in their pictures, and their pixels (count, height, width)."""
    row = found.units.index(unit)
    boxes = [receptive_field(architecture, block.first, cell) for cell in found.cells[row]]
    return boxes, np.stack(list(map(patch, data.images[found.examples[row]], boxes, strict=True)))


def mean_patches(
    found: Favourites, architecture: Architecture, block: Block, data: Dataset
) -> Array:
    """(units, height, width): a likeness of what each unit looks for, however deep it lies."""
    patches = [favourite_patches(found, architecture, block, data, unit)[1] for unit in found.units]
    means: Array = np.mean(patches, axis=1)
    return means


def _peaks(outputs: Array) -> tuple[Array, Array]:
    """Each map's largest value (batch, units), and its cell (batch, units, 2)."""
    if outputs.ndim == 2:  # a copy, so that the rest of a wide layer can be freed
        return outputs.copy(), np.zeros((*outputs.shape, 2), np.int16)
    # Columns first, and then one column's rows: several times faster than an argmax over both.
    by_column = outputs.max(axis=2)
    columns = by_column.argmax(axis=2)
    rows = np.take_along_axis(outputs, columns[..., None, None], axis=3)[..., 0].argmax(axis=2)
    return by_column.max(axis=2), np.stack([rows, columns], axis=-1).astype(np.int16)
