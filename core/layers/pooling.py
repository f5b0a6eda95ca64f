"""Pooling: one number for each window of a feature map.

A square window is pooled in two passes, down the rows and then across the columns. Each pass
works on whole slices of the input, one for each cell of the window.
"""

from collections.abc import Iterator
from typing import ClassVar

import numpy as np
from pydantic import Field

from core.arrays import Array, Shape
from core.errors import InputError
from core.layers.base import Backward, Context, Layer
from core.layers.windows import cells, padded, slide, stops, unpadded
from core.memory import copy_of, empty, empty_like, times

ROWS, COLUMNS = 0, 2


class Pool(Layer):
    positional = 1
    border: ClassVar[float]

    size: int = Field(2, ge=1, le=28, description="The side of the window.")
    stride: int = Field(default_factory=lambda f: f.get("size"), ge=1, le=28)
    pad: int = Field(0, ge=0, le=14, description="The width of a border around the maps.")

    def output_shape(self, shape: Shape) -> Shape:
        if self.pad >= self.size:
            raise InputError("Some windows would hold only padding. Make pad less than the size.")
        rows, columns = slide(shape, self.size, self.size, self.stride, self.pad)
        return rows, shape[1], columns

    def forward(self, x: Array, context: Context) -> tuple[Array, Backward]:
        x = padded(x, self.pad, self.border)
        rows, rows_backward = self._along(ROWS, x, context)
        y, columns_backward = self._along(COLUMNS, rows, context)
        return y, lambda dy: unpadded(rows_backward(columns_backward(dy)), self.pad)

    def _along(self, axis: int, x: Array, context: Context) -> tuple[Array, Backward]:
        shape, count = x.shape, stops(x.shape[axis], self.size, self.stride)
        places = [(slice(None),) * axis + (cells(i, count, self.stride),) for i in range(self.size)]
        # Columns come in short runs, which are quicker to copy than to compute on.
        window = (x[place] if axis == ROWS else copy_of(x[place]) for place in places)
        y, winners = self.combine(window, context)

        def backward(dy: Array) -> Array:
            dx = empty(shape, dy.dtype)
            if self.stride != self.size or count * self.size != shape[axis]:
                dx.fill(0)
            shares = self.share(dy, winners, self.size)
            for place, share in zip(reversed(places), shares, strict=True):
                if self.stride >= self.size:
                    dx[place] = share
                else:  # overlapping windows add up
                    dx[place] += share
            return dx

        return y, backward

    def combine(self, window: Iterator[Array], context: Context) -> tuple[Array, list[Array]]:
        """The pooled value, and whatever `share` needs to know later."""
        raise NotImplementedError

    def share(self, dy: Array, winners: list[Array], count: int) -> Iterator[Array]:
        """The part of dy that each of the `count` cells gets, from the last to the first."""
        raise NotImplementedError


class MaxPool(Pool):
    """y = the window's largest value. All of dy goes to that cell, and to only one in a tie."""

    name = "maxpool"
    title = "Max-pool"
    aliases = ("pool",)
    border = -np.inf

    def combine(self, window: Iterator[Array], context: Context) -> tuple[Array, list[Array]]:
        best, winners = next(window), []
        y = empty_like(best)
        for cell in window:
            if context.gradients is not None:
                winners.append(cell > best)
            best = np.maximum(best, cell, out=y)
        return best, winners

    def share(self, dy: Array, winners: list[Array], count: int) -> Iterator[Array]:
        rest = empty_like(dy)
        for beat_those_before in reversed(winners):
            taken = times(dy, beat_those_before)
            yield taken
            dy = np.subtract(dy, taken, out=rest)
        yield dy


class AveragePool(Pool):
    """y = the window's mean, padding included. Each cell gets an equal part of dy."""

    name = "avgpool"
    title = "Average pool"
    aliases = ("averagepool",)
    border = 0

    def combine(self, window: Iterator[Array], context: Context) -> tuple[Array, list[Array]]:
        first, *others = window
        return sum(others, first) * (1 / (1 + len(others))), []

    def share(self, dy: Array, winners: list[Array], count: int) -> Iterator[Array]:
        return iter([dy * (1 / count)] * count)
