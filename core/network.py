"""A network: layers run forward in order, and their backward passes run in reverse."""

import math
from collections.abc import Sequence
from functools import cached_property
from typing import Self

import numpy as np

from core.architecture import Architecture
from core.arrays import Array
from core.initializers import Init
from core.layers import Activation, Backward, Context, MaxPool, Parameters, Weighted
from core.layers.base import UNUSED, Training
from core.losses import Loss
from core.randomness import generator
from core.threads import spread

TILE_VALUES = 300_000
"""Feature maps are made for a few examples at a time, a tile, so that they stay in the cache."""

PREDICTION_BATCH = 256


class Network:
    def __init__(self, architecture: Architecture, values: Array) -> None:
        self.architecture = architecture
        self.layers = architecture.layers
        self.values = values
        """Every number of the network, in one flat vector."""
        self.parameters = architecture.views(values)
        """The same numbers by layer and name, as views."""

    @classmethod
    def create(cls, architecture: Architecture, init: Init = "he", seed: int = 0) -> Self:
        network = cls(architecture, np.zeros(architecture.size, np.float32))
        depth = 0  # counts only layers with weights, so adding dropout or batch norm changes none
        for layer, parameters in zip(network.layers, network.parameters, strict=True):
            layer.initialize(parameters, init, generator(seed, "weights", depth))
            depth += isinstance(layer, Weighted)
        return network

    def copy(self, dtype: type[np.floating] = np.float32) -> Self:
        return type(self)(self.architecture, self.values.astype(dtype))

    def logits(self, images: Array) -> Array:
        """(batch, height, width) in, (batch, classes) out."""

        def predict(start: int) -> Array:
            x = self.batch_last(images[start : start + PREDICTION_BATCH])
            return self._forward(x, None, learning=False)[0].T

        return np.concatenate(spread(predict, range(0, len(images), PREDICTION_BATCH)))

    def backpropagate(
        self, images: Array, labels: Array, loss: Loss, training: Training | None = None
    ) -> tuple[float, Array]:
        """The batch's loss and logits. Leaves ∂loss/∂values in `self.gradient`."""
        logits, backward = self._forward(self.batch_last(images), training, learning=True)
        value, d_logits = loss(logits.T, labels)
        backward(d_logits.T)
        return value, logits.T

    @cached_property
    def gradient(self) -> Array:
        return np.zeros_like(self.values)

    @cached_property
    def gradients(self) -> list[Parameters]:
        return self.architecture.views(self.gradient)

    def batch_last(self, images: Array) -> Array:
        """(batch, [channels,] height, width) or (batch, features) in the layers' own layout."""
        x, shape = np.asarray(images, self.values.dtype), self.architecture.input_shape
        if len(shape) == 1:
            return x.T
        return x.reshape(len(x), shape[1], shape[0], shape[2]).transpose(2, 1, 3, 0)

    def _chain(
        self,
        order: Sequence[int],
        x: Array,
        gradients: list[Parameters] | None,
        training: Training | None,
    ) -> tuple[Array, Backward]:
        """The chain rule: run the layers, and remember the way back."""
        way_back = []
        for i in order:
            context = Context(
                self.parameters[i], gradients[i] if gradients else None, training, i > 0
            )
            x, layer_backward = self.layers[i].forward(x, context)
            if gradients:
                way_back.append(layer_backward)

        def backward(dy: Array) -> Array:
            while way_back:
                dy = way_back.pop()(dy)
            return dy

        return x, backward

    def _forward(
        self, x: Array, training: Training | None, *, learning: bool
    ) -> tuple[Array, Backward]:
        """The leading layers on feature maps run tile by tile, and the rest on the whole batch."""
        gradients = self.gradients if learning else None
        count = self._tiled_in_training if training else self._map_layers
        tiles = self._tiles(x.shape[-1]) if count else []
        if len(tiles) < 2:
            return self._chain(self._order, x, gradients, training)

        tiled, rest = self._order[:count], self._order[count:]
        shares = [_blank(self.parameters[:count]) if learning else None for _ in tiles]
        passes = spread(
            lambda t: self._chain(tiled, x[..., tiles[t]], shares[t], training), range(len(tiles))
        )
        maps = np.concatenate([y for y, _ in passes], axis=-1)
        logits, rest_backward = self._chain(rest, maps, gradients, training)

        def backward(d_logits: Array) -> Array:
            d_maps = rest_backward(d_logits)
            spread(lambda t: passes[t][1](d_maps[..., tiles[t]].copy()), range(len(tiles)))
            for i in tiled:
                for name, total in self.gradients[i].items():
                    total[:] = sum(share[i][name] for share in shares if share)
            return UNUSED

        return logits, backward

    @cached_property
    def _order(self) -> list[int]:
        """ReLU then max-pool equals max-pool then ReLU, which has a quarter of the values."""
        order = list(range(len(self.layers)))
        for i, (layer, after) in enumerate(zip(self.layers, self.layers[1:], strict=False)):
            if isinstance(layer, Activation) and layer.never_falls and isinstance(after, MaxPool):
                order[i], order[i + 1] = i + 1, i
        return order

    @cached_property
    def _map_layers(self) -> int:
        return sum(len(shape) == 3 for shape in self.architecture.shapes[1:])

    @cached_property
    def _tiled_in_training(self) -> int:
        whole = [i for i, layer in enumerate(self.layers) if layer.needs_whole_batch]
        return min([*whole, self._map_layers])

    def _tiles(self, batch: int) -> list[slice]:
        largest = max(map(math.prod, self.architecture.shapes))
        count = min(batch, math.ceil(batch * largest / TILE_VALUES))
        return [slice(batch * t // count, batch * (t + 1) // count) for t in range(count)]


def _blank(parameters: list[Parameters]) -> list[Parameters]:
    return [{name: np.zeros_like(array) for name, array in layer.items()} for layer in parameters]
