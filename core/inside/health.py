"""Whether signals and gradients get through each layer, measured on one batch."""

from dataclasses import dataclass

import numpy as np

from core.arrays import Array, Indices
from core.layers import Layer, ReLU, Sigmoid, Tanh
from core.layers.base import Training
from core.losses import Loss
from core.network import Network
from core.randomness import generator
from core.trace import Gradients, Trace

SATURATED = 0.95
"""So far towards either end of its range, a sigmoid or tanh has a tenth of its steepest slope."""


@dataclass(frozen=True)
class LayerHealth:
    """None where a layer has no such thing. A network that overflows gives inf or NaN."""

    activation_std: float
    """Of the layer's outputs, over all units and examples."""
    weight_size: float | None
    """The root mean square of the weights, without the biases."""
    gradient_size: float | None
    """The root mean square of ∂loss/∂weight."""
    dead: float | None
    """ReLU: the share of units, or of whole feature maps, that fire for no example."""
    saturated: float | None
    """Sigmoid and tanh: the share of outputs that lie on the flat ends of the curve."""


def health(network: Network, loss: Loss, images: Array, labels: Indices) -> list[LayerHealth]:
    """An entry for each of `network.layers`, on `images` (batch, 28, 28) from 0 to 1."""
    return measure(network, *probe(network, loss, images, labels))


def probe(network: Network, loss: Loss, images: Array, labels: Indices) -> tuple[Trace, Gradients]:
    """There and back as in a training step: with the batch's own statistics, and with dropout."""
    trace = Trace(network, images, Training(0, generator(0, "dropout")))
    with np.errstate(all="ignore"):
        return trace, trace.backward(loss(trace.outputs[-1], labels)[1])


def measure(network: Network, trace: Trace, gradients: Gradients) -> list[LayerHealth]:
    with np.errstate(all="ignore"):
        return [
            LayerHealth(
                activation_std=_root_mean_square(outputs - outputs.mean()),
                weight_size=_size(network.parameters[index].get("weight")),
                gradient_size=_size(gradients.parameters[index].get("weight")),
                dead=_dead(layer, outputs),
                saturated=_saturated(layer, outputs),
            )
            for index, (layer, outputs) in enumerate(
                zip(network.layers, trace.outputs[1:], strict=True)
            )
        ]


def _size(values: Array | None) -> float | None:
    return None if values is None else _root_mean_square(values)


def _root_mean_square(values: Array) -> float:
    flat = values.ravel("K")
    total = float(flat @ flat)
    if not 1e-20 < total < np.inf:  # what vanishes or explodes has squares that float32 can't hold
        total = float(np.square(flat, dtype=np.float64).sum())
    return float(np.sqrt(total / len(flat)))


def _dead(layer: Layer, outputs: Array) -> float | None:
    if not isinstance(layer, ReLU):
        return None
    fires = (outputs > 0).any(axis=(0, *range(2, outputs.ndim)))
    return float(np.mean(~fires))


def _saturated(layer: Layer, outputs: Array) -> float | None:
    if not isinstance(layer, Sigmoid | Tanh):
        return None
    centred = 2 * outputs - 1 if isinstance(layer, Sigmoid) else outputs
    return float(np.mean(np.abs(centred) > SATURATED))
