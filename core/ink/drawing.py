"""Draws ink as MNIST's makers did: fitted into 20×20 pixels, its centre of mass in the middle."""

from functools import cache

import numpy as np

from core.arrays import SIDE, Array, Indices
from core.ink.trace import Trace

BOX = 20
PEN = 2.0
"""In pixels. A typical line in MNIST is 2.4 wide, but that would fill the small loop of a 9."""

_FINE = 4  # cells along a pixel; a pixel's grey is the share of its cells that the pen covered
_GRID = SIDE * _FINE
_MARGIN = 4 * _FINE  # room for the pen beyond the picture's edge
_STRIDE = _GRID + 2 * _MARGIN
_AVERAGE = np.repeat(np.eye(SIDE, dtype=np.float32), _FINE, axis=1) / _FINE


def draw_centred(trace: Trace, pen: float = PEN) -> Array:
    """(28, 28) in 0–1, whatever the size and place of the ink. Thin lines are widened to `pen`."""
    if trace.size == 0:
        return draw(np.full((1, 2), SIDE / 2), pen)
    added = max(pen - trace.width * (BOX - pen) / trace.size, 0)
    points = (trace.points - (trace.left, trace.top)) * ((BOX - added) / trace.size)
    # MNIST's centre of mass is the middle of pixel 14. Lopsided ink must still stay in view.
    room = SIDE - added / 2 - (BOX - added) / trace.size * np.array([trace.breadth, trace.height])
    return draw(points + np.clip(SIDE / 2 + 0.5 - points.mean(axis=0), added / 2, room), added)


def draw(points: Array, pen: float) -> Array:
    """(28, 28) in 0–1: a round pen, set down at each of the points (count, 2), given in pixels."""
    cells = np.floor(points * _FINE)
    x, y = cells[((cells >= 0) & (cells < _GRID)).all(axis=1)].astype(np.int64).T + _MARGIN
    paper = np.zeros(_STRIDE**2, np.float32)
    paper[np.unique(y * _STRIDE + x)[:, None] + _nib(max(round(pen * _FINE), 2))] = 1
    inside = paper.reshape(_STRIDE, _STRIDE)[_MARGIN:-_MARGIN, _MARGIN:-_MARGIN]
    image: Array = _AVERAGE @ inside @ _AVERAGE.T
    return image


@cache
def _nib(diameter: int) -> Indices:
    """The cells of a disc, as steps through the flattened grid."""
    y, x = np.mgrid[-_MARGIN : _MARGIN + 1, -_MARGIN : _MARGIN + 1]
    steps: Indices = (y * _STRIDE + x)[np.hypot(x, y) <= diameter / 2]
    return steps
