"""The gradient check: does backprop agree with nudging each weight and watching the loss?"""

from dataclasses import dataclass

import numpy as np

from core.architecture import is_learned
from core.arrays import Array
from core.layers.base import Training
from core.losses import Loss
from core.network import Network
from core.randomness import generator

NUDGES = (1e-6, 1e-8)
"""The second is tried if the first disagrees: it may have stepped over a corner of the loss."""
TOLERANCE = 1e-4
ROUNDING = 1e-8
"""Slopes smaller than this are lost in the rounding of the loss, even in float64."""


@dataclass(frozen=True)
class GradientCheck:
    layer: int
    parameter: str
    backprop: Array
    numerical: Array

    @property
    def mean_difference(self) -> float:
        return float(np.abs(self.backprop - self.numerical).mean())

    @property
    def relative_error(self) -> float:
        size = np.abs(self.backprop).mean() + np.abs(self.numerical).mean()
        return self.mean_difference / float(size) if size else 0.0

    @property
    def agrees(self) -> bool:
        return self.relative_error < TOLERANCE or self.mean_difference < ROUNDING

    @property
    def all_zero(self) -> bool:
        """Zero agrees with zero, but it proves nothing, and the layer can't learn."""
        return not self.backprop.any()


def check_gradients(
    network: Network, images: Array, labels: Array, loss: Loss, samples: int = 20
) -> list[GradientCheck]:
    """Compare with (L(w + h) − L(w − h)) / 2h in float64, on `samples` entries of each array.

    Half of the entries are those with the largest gradients, and half are random. Blank paper
    puts a unit with no bias exactly on ReLU's corner, where there is no slope to agree on, so the
    pictures get a faint noise.
    """
    network, random = network.copy(np.float64), np.random.default_rng(0)
    images = images + random.uniform(0, 0.01, images.shape)

    def measure() -> float:
        same_masks = Training(0, generator(0, "dropout"))
        return network.backpropagate(images, labels, loss, same_masks)[0]

    def slope(values: Array, entry: int, nudge: float) -> float:
        original = values[entry]
        values[entry] = original + nudge
        above = measure()
        values[entry] = original - nudge
        below = measure()
        values[entry] = original
        return (above - below) / (2 * nudge)

    measure()
    checks = []
    for index, gradients in enumerate(network.architecture.views(network.gradient.copy())):
        for name in filter(is_learned, gradients):
            values, gradient = network.parameters[index][name].ravel(), gradients[name].ravel()
            largest = np.argsort(-np.abs(gradient))[: (samples + 1) // 2]
            entries = np.union1d(largest, random.permutation(len(values))[: samples // 2])
            for nudge in NUDGES:
                numerical = np.array([slope(values, entry, nudge) for entry in entries.tolist()])
                if (check := GradientCheck(index, name, gradient[entries], numerical)).agrees:
                    break
            checks.append(check)
    return checks
