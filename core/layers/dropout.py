"""Dropout: units fall silent at random, so that none can rely on another."""

import numpy as np
from pydantic import Field

from core.arrays import Array
from core.layers.base import Backward, Context, Layer

MAX_RATIO = 0.99


class Dropout(Layer):
    """In training, y = x · mask / (1 − ratio). That keeps y's mean, so a prediction is y = x."""

    name = "dropout"
    title = "Dropout"
    positional = 1
    needs_whole_batch = True
    is_random = True

    ratio: float = Field(0.5, ge=0, le=MAX_RATIO, description="The share of units dropped.")

    def kept(self, x: Array, random: np.random.Generator) -> Array:
        return random.random(x.shape, np.float32) >= self.ratio

    def forward(self, x: Array, context: Context) -> tuple[Array, Backward]:
        if context.training is None:
            return x, lambda dy: dy
        assert context.training.random is not None
        mask = self.kept(x, context.training.random).astype(x.dtype)
        mask *= 1 / (1 - self.ratio)
        return x * mask, lambda dy: dy * mask
