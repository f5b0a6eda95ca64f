"""The quickest way through a stack of layers. Any other way gives the same, but for rounding."""

import math
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from core.architecture import Architecture
from core.arrays import Shape
from core.layers import Activation, Conv, Layer, MaxPool, Pool
from core.layers.fused import ConvThenPool
from core.layers.winograd import WinogradConv

VECTOR = 16
"""So many floats fill a vector register, and a cache line."""

TILE_VALUES = 900_000
"""About so many values of one layer stay in the cache until the next layer needs them."""

WORTH_SPLITTING = 0.4
"""A batch that fills less of a tile is too quick to share with a second thread."""


class Stage(NamedTuple):
    layer: Layer | ConvThenPool | WinogradConv
    position: int
    """In the stack: whose parameters it uses."""


class Plan(NamedTuple):
    tiled: list[Stage]
    """The leading stages on feature maps, which run on a few examples, a tile, at a time."""
    whole: list[Stage]
    tiled_shape: Shape
    """Of what the tiled stages put out."""
    tile_size: int

    def tiles(self, batch: int) -> list[slice]:
        """Whole vectors each, and an even number with the largest first, to suit two threads."""
        vectors, tiles_full = batch // VECTOR, batch / max(self.tile_size, 1)
        count = min(vectors, 2 * math.ceil(tiles_full / 2)) if tiles_full > WORTH_SPLITTING else 1
        cuts = [VECTOR * (vectors * tile // count) for tile in range(1, count)]
        tiles = [slice(*ends) for ends in pairwise([0, *cuts, batch])]
        return sorted(tiles, key=lambda tile: tile.start - tile.stop)


@lru_cache(256)
def plan(architecture: Architecture, training: bool) -> Plan:
    layers, shapes = architecture.layers, architecture.shapes
    stages = [Stage(layer, position) for position, layer in enumerate(layers)]
    for i, layer in enumerate(layers):
        if type(layer) is Conv and WinogradConv.suits(layer, shapes[i], training):
            stages[i] = Stage(WinogradConv(layer), i)
    for i, (layer, after) in enumerate(pairwise(layers)):
        # ReLU then max-pool equals max-pool then ReLU, which has a quarter of the values.
        if isinstance(layer, Activation) and layer.never_falls and isinstance(after, MaxPool):
            stages[i], stages[i + 1] = stages[i + 1], stages[i]

    tiled = sum(len(shape) == 3 for shape in shapes[1:])
    if training:
        tiled = min([tiled, *(i for i, layer in enumerate(layers) if layer.needs_whole_batch)])
    shape = shapes[tiled]

    match stages:
        case [(Conv() as conv, _), (Pool(pad=0) as pool, pooled), *rest] if (
            type(conv) is Conv and pool.stride >= pool.size
        ):
            stages, tiled = (
                [Stage(ConvThenPool(conv, pool, shapes[pooled + 1]), 0), *rest],
                tiled - 1,
            )

    tile_size = TILE_VALUES // max(map(math.prod, shapes))
    return Plan(stages[:tiled], stages[tiled:], shape, tile_size)
