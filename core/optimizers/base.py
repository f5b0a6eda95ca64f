"""What every optimizer is: an `init` for its memory, and an `update` for one step."""

from typing import ClassVar

import numpy as np

from core.arrays import Array
from core.parts import Part
from core.threads import spread

CHUNK = 48_000
"""So many parameters, with their gradients and state, stay in the cache through an update."""


class Optimizer(Part):
    default_rate: ClassVar[float]
    slots: ClassVar[int] = 0
    """How many numbers it remembers for each parameter."""

    def init(self, parameters: Array) -> Array:
        """The state before the first step, (slots, parameters)."""
        return np.zeros((self.slots, len(parameters)), parameters.dtype)

    def update(self, w: Array, g: Array, state: Array, rate: float, step: int) -> None:
        """Move the parameters `w` and the `state` in place. The gradient `g` may be used up.

        `step` counts from 1.
        """
        raise NotImplementedError

    def apply(self, w: Array, g: Array, state: Array, rate: float, step: int) -> None:
        """`update`, a chunk at a time."""

        def update_chunk(start: int) -> None:
            chunk = slice(start, start + CHUNK)
            memory = state[:, chunk]
            self.update(w[chunk], g[chunk], memory, rate, step)
            if step % 64 == 0:  # the state of an idle weight decays into slow subnormal numbers
                memory *= np.abs(memory) > 1e-30

        spread(update_chunk, range(0, len(w), CHUNK), worthwhile=len(w) > 4 * CHUNK)
