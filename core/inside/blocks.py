"""A stack as people speak of it: "Conv 2" is a convolution and whatever follows up to the next."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from core.architecture import Architecture
from core.arrays import Array, Pixels
from core.data.dataset import as_inputs
from core.layers import Activation, BatchNorm, Context, Weighted
from core.network import Network
from core.trace import batch_first

Progress = Callable[[float], object]
"""Is told the share of a long computation that is done."""

CHUNK_VALUES = 600_000


@dataclass(frozen=True)
class Block:
    """`layers[first:stop]`. A depth counts the layers passed, so it indexes `Trace.outputs`."""

    name: str
    first: int
    stop: int
    weighted: bool
    """False only for the layers, such as pooling, that come before any weights."""
    summed: int
    """The depth after its weighted sums and their batch norm."""
    activated: int
    """The depth after their activation, or else `summed`."""


def blocks(architecture: Architecture) -> list[Block]:
    layers, found = architecture.layers, []
    firsts = [i for i, layer in enumerate(layers) if i == 0 or isinstance(layer, Weighted)]
    seen: Counter[str] = Counter()
    for first, stop in zip(firsts, [*firsts[1:], len(layers)], strict=True):
        title, weighted = layers[first].title, isinstance(layers[first], Weighted)
        seen[title] += 1
        name = f"{title} {seen[title]}" if weighted else title
        summed = first + 1
        while summed < stop and isinstance(layers[summed], BatchNorm):
            summed += 1
        bends = (i + 1 for i in range(first, stop) if isinstance(layers[i], Activation))
        name = "Scores" if stop == len(layers) else name
        found.append(Block(name, first, stop, weighted, summed, next(bends, summed)))
    return found


def weighted_blocks(architecture: Architecture) -> list[Block]:
    return [block for block in blocks(architecture) if block.weighted]


def in_parts(items: Array, size: int, progress: Progress | None) -> Iterator[Array]:
    for start in range(0, len(items), size):
        if progress:
            progress(start / len(items))
        yield items[start : start + size]


def outputs_at(
    network: Network, depth: int, images: Pixels, progress: Progress | None = None
) -> Iterator[Array]:
    """`Trace.outputs[depth]` for many stored pictures, a few at a time to bound the memory."""
    largest = max(np.prod(shape) for shape in network.architecture.shapes[: depth + 1])
    for part in in_parts(images, max(1, int(CHUNK_VALUES // largest)), progress):
        x = network.batch_last(as_inputs(part))
        with np.errstate(all="ignore"):
            for layer, parameters in zip(network.layers[:depth], network.parameters, strict=False):
                x = layer.forward(x, Context(parameters))[0]
        yield batch_first(x)
