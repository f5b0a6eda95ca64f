"""Why a drawing was read as it was: what a shift does, and which training examples it is like."""

from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from core.arrays import SIDE, Array, Indices, Pixels
from core.ink.reading import Classifier

_CHUNK = 256  # pictures converted to floats at a time: they stay in the cache


@dataclass(frozen=True, eq=False)
class ShiftMap:
    shifts: Indices
    """(count,) in pixels, from up or left (negative) to down or right."""
    probabilities: Array
    """(count, count, classes): rows are shifts downward, columns shifts to the right."""

    @property
    def answers(self) -> Indices:
        """(count, count): the likeliest class at each shift."""
        answers: Indices = self.probabilities.argmax(axis=-1)
        return answers


def shift_map(model: Classifier, image: Array, reach: int = 8, step: int = 2) -> ShiftMap:
    """The answer for an image (28, 28), moved by up to `reach` pixels each way."""
    reach -= reach % step
    shifts = np.arange(-reach, reach + 1, step)
    # Sliding a window to the left shows the image further to the right.
    moved = sliding_window_view(np.pad(image, reach), (SIDE, SIDE))[::-step, ::-step]
    probabilities = model.probabilities(moved.reshape(-1, SIDE, SIDE))
    return ShiftMap(shifts, probabilities.reshape(len(shifts), len(shifts), -1))


def nearest(image: Array, examples: Pixels, count: int = 8) -> Indices:
    """Positions of the examples (n, 28, 28) most like an image (28, 28) in 0–1, nearest first.

    ‖example − image‖² = ‖example‖² − 2·example·image + ‖image‖², whose last term is constant.
    """
    target = (255 * image).astype(np.float32).ravel()
    distances = np.empty(len(examples), np.float32)
    for start in range(0, len(examples), _CHUNK):
        chunk = examples[start : start + _CHUNK].reshape(-1, SIDE**2).astype(np.float32)
        distances[start : start + _CHUNK] = np.vecdot(chunk, chunk) - 2 * (chunk @ target)
    return np.argsort(distances)[:count]
