"""A layer's filters to pick from, and what one of them looks for."""

import math

import numpy as np

from core.arrays import Array
from core.data.dataset import Dataset
from core.inside.blocks import Block
from core.inside.favourites import Favourites, favourite_patches
from core.network import Network
from core.trace import unit_weights
from playground.charts.filters import first_weighted, first_weights
from playground.charts.inside.marks import captioned, gallery, number, pickable, tile
from playground.charts.tiles import sheet

PAGE = 32
MOST_CHANNELS = 64


def first_layer(network: Network) -> str:
    """Few filters are shown larger."""
    units = len(unit_weights(network, first_weighted(network)))
    return first_weights(network, PAGE, 4 if units <= 8 else 8)


def page_of(unit: int, units: int) -> range:
    return range(unit - unit % PAGE, min(unit - unit % PAGE + PAGE, units))


def filter_menu(pictures: Array, units: range, chosen: int, *, signed: bool) -> str:
    """Picks are units. Each picture has a scale of its own, so that a faint one still shows."""
    items = (
        pickable(
            unit,
            f"Number {unit + 1}",
            captioned(tile(picture, "signed" if signed else "ink", ""), str(unit + 1)),
            chosen=unit == chosen,
        )
        for unit, picture in zip(units, pictures, strict=True)
    )
    return gallery(items, 48 if len(units) > 16 else 64)


def weights_picture(network: Network, block: Block, unit: int) -> str:
    """A tile for each input map, or a cell for each input unit."""
    weights = unit_weights(network, block.first)[unit]
    if weights.ndim == 1:
        side = math.ceil(math.sqrt(len(weights)))
        weights = np.pad(weights, (0, -len(weights) % side)).reshape(1, -1, side)
    weights = weights[:MOST_CHANNELS]
    columns = math.ceil(math.sqrt(len(weights)))
    return sheet(weights, "signed", "Its weights", columns=columns, tile_pixels=240 // columns)


def favourites_picture(
    network: Network, block: Block, found: Favourites, data: Dataset, unit: int
) -> str:
    """Each patch over the picture that it was cut from. Picks are examples."""
    boxes, patches = favourite_patches(found, network.architecture, block, data, unit)
    row, items = found.units.index(unit), []
    for example, response, box, patch in zip(
        found.examples[row], found.responses[row], boxes, patches, strict=True
    ):
        image = data.images[example]
        content = tile(patch, "ink", "", 255)
        if patch.shape != image.shape:
            content += tile(image, "ink", "", 255, [box])
        items.append(pickable(example, "Follow this one", captioned(content, number(response, 2))))
    return gallery(items, 68)
