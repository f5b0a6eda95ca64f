"""Optimizers that move every weight at the same rate."""

from pydantic import Field

from core.arrays import Array
from core.optimizers.base import Optimizer


class SGD(Optimizer):
    """w ← w − rate · g"""

    name = "sgd"
    title = "SGD"
    default_rate = 0.1

    def update(self, w: Array, g: Array, state: Array, rate: float, step: int) -> None:
        g *= rate
        w -= g


class Momentum(Optimizer):
    """v ← momentum · v − rate · g;  w ← w + v"""

    name = "momentum"
    title = "Momentum"
    default_rate = 0.03
    slots = 1

    momentum: float = Field(0.9, ge=0, lt=1, description="The share of its speed that is kept.")

    def update(self, w: Array, g: Array, state: Array, rate: float, step: int) -> None:
        velocity = state[0]
        g *= rate
        velocity *= self.momentum
        velocity -= g
        w += velocity


class Nesterov(Momentum):
    """v ← momentum · v − rate · g;  w ← w + momentum · v − rate · g, which looks a step ahead."""

    name = "nesterov"
    title = "Nesterov"

    def update(self, w: Array, g: Array, state: Array, rate: float, step: int) -> None:
        velocity = state[0]
        g *= rate
        velocity *= self.momentum
        velocity -= g
        w += self.momentum * velocity - g
