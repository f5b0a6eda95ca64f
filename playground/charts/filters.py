"""What a network has learned, and what it makes of one digit, as pictures."""

import numpy as np

from core.architecture import shape_text
from core.arrays import Array
from core.layers import Conv, Pool, Weighted
from core.network import Network
from core.trace import Trace, unit_weights
from playground.charts.tiles import Scale, sheet, titled

MOST_TILES = 32


def first_weighted(network: Network) -> int:
    """The position of the first layer that has weights."""
    return next(i for i, layer in enumerate(network.layers) if isinstance(layer, Weighted))


def has_filters(network: Network) -> bool:
    return isinstance(network.layers[first_weighted(network)], Conv)


def first_title(network: Network) -> str:
    return "Filters" if has_filters(network) else "First layer's weights"


def first_weights(network: Network, most: int = MOST_TILES, columns: int | None = None) -> str:
    """The first layer's filters or, for an MLP, the weights of each unit as a 28×28 picture."""
    weights = unit_weights(network, first_weighted(network))[:most, 0]
    # A few extreme weights would leave all the rest pale.
    limit = float(np.quantile(np.abs(weights), 0.995))
    return sheet(weights, "signed", "Filters", columns=columns or _columns(weights), limit=limit)


def filters_and_maps(network: Network, image: Array, start: Network | None) -> str:
    """`start` is the network before training. Taking it off shows what the noise would hide."""
    layers, shapes = network.layers, network.architecture.shapes
    is_conv = has_filters(network)
    units = len(network.parameters[first_weighted(network)]["weight"])
    most, columns = MOST_TILES, 16 if is_conv and units > 16 else 8
    note = (f"{most} of {units}; " if units > most else "") + "red is positive, blue negative"
    title = first_title(network) + (" before training" if start is network else "")
    parts = [titled(title, first_weights(network, most, columns), note)]
    if start and (change := network.values - start.values).any():
        learned = first_weights(Network(network.architecture, change), most, columns)
        parts.append(titled("Learned so far", learned, "the change since the start, enlarged"))
    if not is_conv:
        return "".join(parts)

    outputs = Trace(network, image[None]).outputs
    convs = [i for i, layer in enumerate(layers) if isinstance(layer, Conv)]
    for number, index in enumerate(convs[: 2 if units <= 8 else 1], 1):
        # Show the maps as the next layer gets them: after their batch norm and activation.
        end = index + 1
        while not isinstance(layers[end], Weighted | Pool):
            end += 1
        stages = [(f"Conv {number} maps", end)]
        if isinstance(layers[end], Pool):
            stages.append(("Pooled", end + 1))
        for title, stage in stages:
            maps = outputs[stage][0, :MOST_TILES]
            scale: Scale = "signed" if maps.min() < 0 else "positive"
            # Each map gets its own scale, or the strongest would leave the rest dark.
            maps = maps / (np.abs(maps).max(axis=(1, 2), keepdims=True) + 1e-30)
            picture = sheet(
                maps, scale, title, columns=16 if number > 1 and stage > end else _columns(maps)
            )
            parts.append(titled(title, picture, shape_text(shapes[stage])))
    return "".join(parts)


def _columns(tiles: Array) -> int:
    return 8 if len(tiles) <= 16 else 10 if len(tiles) <= 30 else 11
