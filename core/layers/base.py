"""What every layer is: a forward pass that hands back its own backward pass.

Inside the network the batch is the last axis:

    feature maps   (height, channels, width, batch)
    vectors        (features, batch)

so that any slice of rows or columns is made of long runs of memory. A layer holds only its
settings. Weights and randomness are passed in, so looking at a network can't disturb it.
"""

from collections.abc import Callable
from typing import ClassVar, NamedTuple

import numpy as np

from core.arrays import Array, Shape
from core.initializers import Init, weight_std
from core.parts import Part

Parameters = dict[str, Array]

Backward = Callable[[Array], Array]
"""Takes dy = ∂loss/∂output, fills in the layer's gradients, and returns dx = ∂loss/∂input."""

UNUSED = np.empty(0)
"""The dx of a first layer: nobody needs it, so it isn't computed."""


class Training(NamedTuple):
    """Marks a pass as a training step, in which dropout and batch norm behave differently."""

    step: int
    random: np.random.Generator | None = None


class Context(NamedTuple):
    parameters: Parameters
    gradients: Parameters | None = None
    """Where the backward pass writes. None says that there will be no backward pass."""
    training: Training | None = None
    needs_dx: bool = True


class Layer(Part):
    needs_whole_batch: ClassVar[bool] = False
    """True if a training step can't work through the batch a few examples at a time."""
    is_random: ClassVar[bool] = False

    def forward(self, x: Array, context: Context) -> tuple[Array, Backward]:
        raise NotImplementedError

    def output_shape(self, shape: Shape) -> Shape:
        """Shapes leave out the batch. Raises InputError, with the remedy, if `shape` won't do."""
        return shape

    def parameter_shapes(self, shape: Shape) -> dict[str, Shape]:
        """Weight decay applies to "weight". Names that start "running_" are not learned."""
        return {}

    def initialize(self, parameters: Parameters, init: Init, random: np.random.Generator) -> None:
        """Fill in the parameters that shouldn't start at zero."""


class Weighted(Layer):
    """A layer of units that each take a weighted sum.

    `weight[unit]` is laid out like the input that the unit looks at: (height, channels, width)
    on feature maps, (features,) on vectors.
    """

    def initialize(self, parameters: Parameters, init: Init, random: np.random.Generator) -> None:
        weight = parameters["weight"]
        weight[:] = weight_std(init, weight[0].size) * random.standard_normal(weight.shape)
