"""A pen's strokes as traces."""

from collections.abc import Sequence

import numpy as np

from core.arrays import Array
from core.errors import InputError
from core.ink.trace import Trace

Strokes = Sequence[Sequence[Sequence[float]]]
"""A list of strokes, each a list of [x, y], with y growing downward, at any scale."""

MAX_STROKES = 300
_STEPS = 50  # points along the size of a stroke: less than half a pixel apart once it is drawn
_MAX_POINTS = 5000
_SLIP = 6  # pixels


def as_paths(strokes: Strokes) -> list[Array]:
    """Each stroke that has a point, as an array (points, 2)."""
    problem = "Strokes must be lists of [x, y] points, in finite numbers."
    if isinstance(strokes, str | dict):
        raise InputError(problem)
    try:
        paths = [np.array(stroke, np.float64) for stroke in strokes if len(stroke)]
    except TypeError, ValueError, OverflowError:
        raise InputError(problem) from None
    if len(paths) > MAX_STROKES:
        raise InputError(f"The drawing has {len(paths):,} strokes; the limit is {MAX_STROKES}.")
    if not all(path.shape[1:] == (2,) and np.abs(path).max() < 1e100 for path in paths):
        raise InputError(problem)
    return paths


def trace_paths(paths: Sequence[Array]) -> list[Trace]:
    """All with one spacing of points, so that a short stroke weighs less than a long one."""
    largest = max((Trace(path).size for path in paths), default=0)
    return [trace_path(path, largest) for path in paths]


def trace_path(corners: Array, size: float | None = None) -> Trace:
    """Evenly spaced points along the lines between corners (count, 2).

    They are close enough for a digit of `size`, or else for one as large as the path.
    """
    path = corners @ (1, 1j)
    travelled = np.concatenate([[0], np.abs(np.diff(path)).cumsum()])
    if travelled[-1] < 1e-100:
        return Trace(corners[:1])
    count = min(int(travelled[-1] / (size or Trace(corners).size) * _STEPS) or 1, _MAX_POINTS)
    even = np.interp(np.arange(count + 1) * (travelled[-1] / count), travelled, path)
    return Trace(even.view(np.float64).reshape(-1, 2))


def is_tap(path: Array) -> bool:
    """Whether the pen only touched the canvas, and perhaps slipped by a few pixels.

    Small numbers alone don't tell, as a whole digit may be given in units from 0 to 1. A tap is
    also far from the origin for its size, and has too few different points to have a shape.
    """
    size = Trace(path).size
    if size > _SLIP:
        return False
    shapeless = len(np.unique(path, axis=0)) <= 6 or (path % 1 == 0).all()
    return size == 0 or bool(shapeless and np.abs(path).max() > 8 * size)
