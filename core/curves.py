"""Making sense of a noisy curve with one value a step."""

import numpy as np

from core.arrays import Array, Indices


def smoothed(values: Array, window: int) -> Array:
    """The mean of the last `window` values, at each step.

    Early on the window is a quarter of the steps so far, so that it doesn't hide the first drop.
    """
    ends = np.arange(1, len(values) + 1)
    widths = np.clip(ends // 4, 1, max(window, 1))
    sums = np.concatenate([[0], np.cumsum(values, dtype=np.float64)])
    means: Array = (sums[ends] - sums[ends - widths]) / widths
    return means


def spaced(count: int, points: int = 400) -> Indices:
    """At most about `points` of `count` positions, the last included. They shift only rarely."""
    stride = 1 << (max(count - 1, 0) // points).bit_length()
    return np.append(np.arange(0, count - 1, stride), count - 1) if count else np.arange(0)
