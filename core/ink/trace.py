"""Ink as a cloud of points, whether it came from a pen's path or from a picture's pixels."""

from collections.abc import Sequence

import numpy as np

from core.arrays import Array


class Trace:
    """Points (count, 2) as x and y, with y growing downward, so close that they form a line.

    `width` is how wide the points lie across that line: 0 for a pen's path.
    """

    def __init__(self, points: Array, width: float = 0.0) -> None:
        self.points = points
        self.width = width
        x, y = points.T
        self.left, self.right = float(x.min()), float(x.max())
        self.top, self.bottom = float(y.min()), float(y.max())
        self.breadth = self.right - self.left
        self.height = self.bottom - self.top
        self.size = max(self.breadth, self.height)

    @property
    def crookedness(self) -> float:
        """The root mean square distance of the points from the straight line that fits best."""
        return float(abs(np.linalg.eigvalsh(np.cov(self.points.T, bias=True))[0]) ** 0.5)

    @property
    def is_straight(self) -> bool:
        return self.crookedness < 0.4 * self.width + 0.02 * self.size

    def outline(self) -> Array:
        """At most 200 of the points, evenly spread: enough to measure distances with."""
        return self.points[:: len(self.points) // 200 + 1]

    def distance(self, other: Trace) -> float:
        """The narrowest gap between the two."""
        mine, theirs = self.outline() @ (1, 1j), other.outline() @ (1, 1j)
        return float(np.abs(mine[:, None] - theirs).min())


def join(traces: Sequence[Trace]) -> Trace:
    if len(traces) == 1:
        return traces[0]
    longest = max(traces, key=lambda trace: len(trace.points))
    return Trace(np.concatenate([trace.points for trace in traces]), longest.width)
