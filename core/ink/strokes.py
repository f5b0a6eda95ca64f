"""A pen's strokes as traces."""

from collections.abc import Sequence

import numpy as np

from core.arrays import Array
from core.errors import InputError
from core.ink.trace import Trace

Strokes = Sequence[Sequence[Sequence[float]]]
"""A list of strokes, each a list of [x, y], with y growing downward, at any scale."""

MAX_STROKES = 500
_STEPS = 50  # points along the size of a stroke: less than half a pixel apart once it is drawn
_MAX_POINTS = 5000


def trace_strokes(strokes: Strokes) -> list[Trace]:
    """A trace for each stroke that has a point."""
    if len(strokes) > MAX_STROKES:
        raise InputError(f"The drawing has {len(strokes):,} strokes; the limit is {MAX_STROKES}.")
    return [trace_path(_as_points(stroke)) for stroke in strokes if len(stroke)]


def trace_path(corners: Array) -> Trace:
    """Evenly spaced points along the straight lines between corners (count, 2)."""
    path = corners @ (1, 1j)
    travelled = np.concatenate([[0], np.abs(np.diff(path)).cumsum()])
    if travelled[-1] == 0:
        return Trace(corners[:1])
    count = min(int(travelled[-1] / Trace(corners).size * _STEPS), _MAX_POINTS)
    even = np.interp(np.arange(count + 1) * (travelled[-1] / count), travelled, path)
    return Trace(even.view(np.float64).reshape(-1, 2))


def is_tap(strokes: Strokes) -> bool:
    """Whether the pen only touched the canvas, and perhaps slipped by a few pixels.

    Small numbers alone don't tell, as a whole digit may be given in units from 0 to 1. A tap is
    also far from the origin for its size, and has too few different points to have a shape.
    """
    for stroke in filter(len, strokes):
        if abs(stroke[0][1] - stroke[len(stroke) // 2][1]) > 6:
            return False
        points = _as_points(stroke)
        size = Trace(points).size
        shapeless = len(np.unique(points, axis=0)) <= 6 or (points % 1 == 0).all()
        if size > 0 and not (size <= 6 and shapeless and np.abs(points).max() > 8 * size):
            return False
    return True


def _as_points(stroke: Sequence[Sequence[float]]) -> Array:
    problem = "A stroke must be a list of [x, y] points, with finite numbers."
    try:
        points = np.array(stroke, np.float64)
    except (TypeError, ValueError, OverflowError):
        raise InputError(problem) from None
    if points.ndim != 2 or points.shape[1] != 2 or not np.abs(points).max() < 1e100:
        raise InputError(problem)
    return points
