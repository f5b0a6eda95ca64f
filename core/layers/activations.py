"""The bends between layers. Without them, any stack would be one linear map."""

from typing import ClassVar

import numpy as np

from core.arrays import Array
from core.layers.base import Backward, Context, Layer
from core.memory import empty_like, times


class Activation(Layer):
    """A function of each value by itself, whose slope can be told from its output."""

    never_falls: ClassVar[bool] = False
    """If so, max-pooling before it gives the same result as after it, on fewer values."""

    def function(self, x: Array) -> Array:
        raise NotImplementedError

    def slope(self, y: Array) -> Array:
        raise NotImplementedError

    def forward(self, x: Array, context: Context) -> tuple[Array, Backward]:
        y = self.function(x)
        return y, lambda dy: times(dy, self.slope(y))


class ReLU(Activation):
    """y = max(x, 0), with slope 1 where y > 0 and 0 elsewhere."""

    name = "relu"
    title = "ReLU"
    never_falls = True

    def function(self, x: Array) -> Array:
        return x.clip(0, np.inf, out=empty_like(x))

    def slope(self, y: Array) -> Array:
        return y > 0


class Sigmoid(Activation):
    """y = 1 / (1 + e⁻ˣ), with slope y·(1 − y)."""

    name = "sigmoid"
    title = "Sigmoid"

    def function(self, x: Array) -> Array:
        y: Array = 0.5 * np.tanh(0.5 * x) + 0.5  # the same curve, in a form that can't overflow
        return y

    def slope(self, y: Array) -> Array:
        slope: Array = y * (1 - y)
        return slope


class Tanh(Activation):
    """y = tanh x, with slope 1 − y²."""

    name = "tanh"
    title = "Tanh"

    def function(self, x: Array) -> Array:
        y: Array = np.tanh(x)
        return y

    def slope(self, y: Array) -> Array:
        slope: Array = 1 - y * y
        return slope
