"""The gradient check as a walk from the loss back to the pixels, to find where backprop errs.

The engine's check compares the gradients of parameters, and many layers have none. So a probe goes
after every layer: parameters that move the signal, and so reveal the signal's gradient.
"""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from core.architecture import Architecture, layer_title
from core.arrays import Array, Shape
from core.data.dataset import Dataset, as_inputs
from core.data.split import split
from core.experiment import Experiment
from core.gradcheck import GradientCheck, check_gradients
from core.initializers import Init
from core.layers import Backward, Context, Layer, Parameters
from core.losses import Loss
from core.network import Network

IMAGES = 3
SAMPLES = 4
WRONG = 0.01
"""A wrong formula is off by more than this share. Rounding behind faint weights is off by less."""


class Probe(Layer):
    """y = x + Σ offset · direction, for a few fixed random directions, which miss no value of x.

    It has no name, so no stack can ask for it.
    """

    def parameter_shapes(self, shape: Shape) -> dict[str, Shape]:
        return {"offset": (SAMPLES,)}

    def initialize(self, parameters: Parameters, init: Init, random: np.random.Generator) -> None:
        # ReLU's zeros would tie in a max-pool, where there is no slope to agree on.
        parameters["offset"][:] = 0.02

    def forward(self, x: Array, context: Context) -> tuple[Array, Backward]:
        directions = _directions(x.size)

        def backward(dy: Array) -> Array:
            assert context.gradients is not None
            context.gradients["offset"][:] = directions @ dy.ravel()
            return dy

        return x + (context.parameters["offset"] @ directions).reshape(x.shape), backward


@lru_cache(16)
def _directions(size: int) -> Array:
    return np.random.default_rng(size).standard_normal((SAMPLES, size))


@dataclass(frozen=True)
class Stop:
    """The loss or a layer, with checks of all that its backward pass puts out."""

    title: str
    checks: tuple[GradientCheck, ...]

    @property
    def agrees(self) -> bool:
        return all(check.agrees or check.relative_error < WRONG for check in self.checks)

    @property
    def relative_error(self) -> float:
        doubtful = [check for check in self.checks if not check.agrees] or self.checks
        return max(check.relative_error for check in doubtful)


def first_images(data: Dataset) -> tuple[Array, Array]:
    """The few training images that a check is made on, and their labels."""
    assert data.labels is not None
    examples = split(data).train[:IMAGES]
    return as_inputs(data.images[examples]), data.labels[examples]


def walk_back(experiment: Experiment, data: Dataset) -> list[Stop]:
    """In the order of backprop, at the starting weights."""
    layers, loss = experiment.architecture().layers, Loss.parse(experiment.loss)
    probed = Architecture(tuple(part for layer in layers for part in (layer, Probe())))
    network = Network.create(probed, experiment.init, experiment.seed)
    with np.errstate(over="ignore"):
        checks = check_gradients(network, *first_images(data), loss, SAMPLES)

    # Layer i is now at 2i, and what it hands back arrives at the probe at 2i − 1.
    stops = [
        Stop(title, tuple(check for check in checks if (check.layer + 1) // 2 == i))
        for i, title in enumerate([*map(layer_title, layers), loss.title])
    ]
    return [stop for stop in reversed(stops) if stop.checks]


def first_wrong(stops: list[Stop]) -> Stop | None:
    return next((stop for stop in stops if not stop.agrees), None)
