"""A network: layers run forward in order, and their backward passes run in reverse."""

from functools import cached_property
from typing import Self

import numpy as np

from core.architecture import Architecture
from core.arrays import Array
from core.initializers import Init
from core.layers import Backward, Context, Parameters, Weighted
from core.layers.base import UNUSED, Training
from core.losses import Loss
from core.memory import copy_of, empty
from core.plan import Stage, plan
from core.randomness import generator
from core.threads import spread

PREDICTION_BATCH = 256


class Network:
    def __init__(self, architecture: Architecture, values: Array) -> None:
        self.architecture = architecture
        self.layers = architecture.layers
        self.values = values
        """Every number of the network, in one flat vector."""
        self.parameters = architecture.views(values)
        """The same numbers by layer and name, as views."""
        self._plans = plan(architecture, False), plan(architecture, True)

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
            return self._forward(x, None, None)[0].T

        return np.concatenate(spread(predict, range(0, len(images), PREDICTION_BATCH)))

    def backpropagate(
        self, images: Array, labels: Array, loss: Loss, training: Training | None = None
    ) -> tuple[float, Array]:
        """The batch's loss and logits. Leaves ∂loss/∂values in `self.gradient`."""
        logits, backward = self._forward(self.batch_last(images), self.gradients, training)
        value, d_logits = loss(logits.T, labels)
        backward(d_logits.T)
        return value, logits.T

    @cached_property
    def gradient(self) -> Array:
        return copy_of(np.zeros_like(self.values))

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
        stages: list[Stage],
        x: Array,
        gradients: list[Parameters] | None,
        training: Training | None,
    ) -> tuple[Array, Backward]:
        """The chain rule: run the layers, and remember the way back."""
        way_back = []
        for layer, i in stages:
            context = Context(
                self.parameters[i], gradients[i] if gradients else None, training, i > 0
            )
            x, layer_backward = layer.forward(x, context)
            if gradients:
                way_back.append(layer_backward)

        def backward(dy: Array) -> Array:
            while way_back:
                dy = way_back.pop()(dy)
            return dy

        return x, backward

    def _forward(
        self, x: Array, gradients: list[Parameters] | None, training: Training | None
    ) -> tuple[Array, Backward]:
        """The chain, with its leading layers run tile by tile. The tiles' gradients add up."""
        route = self._plans[training is not None]
        if not route.tiled or len(tiles := route.tiles(x.shape[-1])) == 1:
            return self._chain(route.tiled + route.whole, x, gradients, training)

        depth = 1 + max(stage.position for stage in route.tiled)
        maps = empty((*route.tiled_shape, x.shape[-1]), x.dtype)

        def tile_forward(tile: slice) -> tuple[slice, Backward, list[Parameters]]:
            share = _blank(gradients[:depth]) if gradients else []
            maps[..., tile], backward = self._chain(route.tiled, x[..., tile], share, training)
            return tile, backward, share

        passes = spread(tile_forward, tiles)
        logits, whole_backward = self._chain(route.whole, maps, gradients, training)

        def backward(d_logits: Array) -> Array:
            d_maps = whole_backward(d_logits)
            spread(lambda p: p[1](copy_of(d_maps[..., p[0]])).size, passes)
            for i, totals in enumerate(self.gradients[:depth]):
                for name, total in totals.items():
                    np.add.reduce([share[i][name] for _, _, share in passes], out=total)
            return UNUSED

        return logits, backward


def _blank(parameters: list[Parameters]) -> list[Parameters]:
    return [{name: np.zeros(a.shape, a.dtype) for name, a in layer.items()} for layer in parameters]
