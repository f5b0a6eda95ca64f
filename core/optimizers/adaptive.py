"""Optimizers that give each weight its own rate, from the size of its past gradients."""

import math

import numpy as np
from pydantic import Field

from core.arrays import Array
from core.memory import empty_like
from core.optimizers.base import Optimizer

EPSILON = 1e-8


def descend(w: Array, direction: Array, squares: Array, rate: float, epsilon: float) -> None:
    """w ← w − rate · direction / (√squares + ε)"""
    change = np.sqrt(squares, out=empty_like(squares))
    change += epsilon
    np.divide(direction, change, out=change)
    change *= rate
    w -= change


class AdaGrad(Optimizer):
    """h ← h + g²;  w ← w − rate · g / (√h + ε)"""

    name = "adagrad"
    title = "AdaGrad"
    default_rate = 0.01
    slots = 1

    def update(self, w: Array, g: Array, state: Array, rate: float, step: int) -> None:
        squares = state[0]
        squares += np.square(g)
        descend(w, g, squares, rate, EPSILON)


class RMSProp(Optimizer):
    """h ← decay · h + (1 − decay) · g²;  w ← w − rate · g / (√h + ε)"""

    name = "rmsprop"
    title = "RMSProp"
    default_rate = 0.001
    slots = 1

    decay: float = Field(0.99, ge=0, lt=1, description="How long gradient sizes are remembered.")

    def update(self, w: Array, g: Array, state: Array, rate: float, step: int) -> None:
        squares = state[0]
        squares *= self.decay
        squares += (1 - self.decay) * np.square(g)
        descend(w, g, squares, rate, EPSILON)


class Adam(Optimizer):
    """m ← β₁·m + g;  v ← β₂·v + g²;  w ← w − rate · m̂ / (√v̂ + ε)

    m and v are fading sums. Dividing each by the sum of its weights, 1 + β + β² + …, gives the
    averages m̂ and v̂ of Kingma and Ba's paper, bias correction included.
    """

    name = "adam"
    title = "Adam"
    default_rate = 0.001
    slots = 2

    beta1: float = Field(0.9, ge=0, lt=1, description="How long directions are remembered.")
    beta2: float = Field(0.999, ge=0, lt=1, description="How long gradient sizes are remembered.")

    def update(self, w: Array, g: Array, state: Array, rate: float, step: int) -> None:
        m, v = state[0], state[1]
        m *= self.beta1
        m += g
        v *= self.beta2
        v += np.square(g, out=g)
        m_weights = (1 - self.beta1**step) / (1 - self.beta1)
        root_v_weights = math.sqrt((1 - self.beta2**step) / (1 - self.beta2))
        descend(w, m, v, rate * root_v_weights / m_weights, EPSILON * root_v_weights)
