"""Which units dropout silenced in a real training step.

Nothing has to be recorded: a step's batch and masks are functions of the seed and the step.
"""

from dataclasses import dataclass

import numpy as np

from core.arrays import Array
from core.data.dataset import Dataset
from core.layers import Context
from core.learner import Learner
from core.run import Run
from core.trace import batch_first


@dataclass(frozen=True, eq=False)
class Silenced:
    images: Array
    """The step's batch, (batch, 28, 28)."""
    masks: dict[int, Array]
    """By layer index: True where silenced, (batch, channels, height, width) or (batch, units)."""

    def share(self, index: int) -> float:
        return float(self.masks[index].mean())


def silenced(run: Run, data: Dataset, step: int) -> Silenced:
    """In the step that follows `step` finished ones."""
    learner = Learner(run, data)
    images, training, network = learner.batch(step)[0], learner.training(step), learner.network
    masks = {}
    for index, layer in enumerate(network.layers):
        if layer.is_random:
            # Ones show the mask itself, where a real input has zeros of its own.
            ones = np.ones((*run.architecture.shapes[index], len(images)), np.float32)
            output, _ = layer.forward(ones, Context(network.parameters[index], None, training))
            masks[index] = batch_first(output == 0)
    return Silenced(images, masks)
