"""A pass through a network that keeps everything: for looking, not for speed."""

from dataclasses import dataclass

import numpy as np

from core.arrays import Array
from core.layers import Backward, Context, Parameters
from core.layers.base import Training
from core.network import Network


@dataclass(frozen=True)
class Gradients:
    outputs: list[Array]
    """∂loss/∂ each of `Trace.outputs`, the input included."""
    parameters: list[Parameters]


class Trace:
    """Runs the layers one by one, as written, on a copy of the network."""

    def __init__(self, network: Network, images: Array, training: Training | None = None) -> None:
        self._network = network = Network(network.architecture, network.values.copy())
        self._way_back: list[Backward] = []
        x = network.batch_last(images)
        self.outputs = [batch_first(x)]
        """The input, then each layer's output: (batch, channels, height, width) or (batch, n)."""
        with np.errstate(all="ignore"):
            for i, layer in enumerate(network.layers):
                context = Context(network.parameters[i], network.gradients[i], training)
                x, backward = layer.forward(x, context)
                self.outputs.append(batch_first(x))
                self._way_back.append(backward)

    def backward(self, d_logits: Array) -> Gradients:
        """Send a gradient (batch, classes) back from the logits to the pixels."""
        gradients = [batch_last(np.asarray(d_logits, self._network.values.dtype))]
        with np.errstate(all="ignore"):
            for backward in reversed(self._way_back):
                gradients.append(backward(gradients[-1]))
        parameters = self._network.architecture.views(self._network.gradient.copy())
        return Gradients([batch_first(g) for g in reversed(gradients)], parameters)


def batch_first(x: Array) -> Array:
    return x.transpose(3, 1, 0, 2) if x.ndim == 4 else x.T


def batch_last(x: Array) -> Array:
    return x.transpose(2, 1, 3, 0) if x.ndim == 4 else x.T


def unit_weights(network: Network, index: int) -> Array:
    """A layer's weights in the textbook's order: (units, channels, height, width) or (units, n)."""
    weight = network.parameters[index]["weight"]
    return weight.swapaxes(1, 2) if weight.ndim == 4 else weight
