"""Strokes or a picture as the 28×28 images that a network reads. No network is needed yet."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from PIL import Image

from core.arrays import SIDE, Array
from core.ink.drawing import BOX, PEN, draw, draw_centred
from core.ink.grouping import group
from core.ink.strokes import Strokes, as_paths, is_tap, trace_paths
from core.ink.trace import Trace, join
lazy from core.ink.picture import trace_picture  # brings in SciPy, which strokes don't need

CANVAS = 280
_SCRIBBLE = (3.3, 4.2)  # lengths of line, in heights of a digit: where doubt begins and ends


@dataclass(frozen=True, eq=False)
class Glyph:
    """The ink of one character."""

    image: Array
    """(28, 28) float32, 0 for paper and 1 for ink."""
    oddness: float = 0.0
    """From 0 for as much ink as a digit has, to 1 for a dot or a scribble."""


def glyphs_of_strokes(
    strokes: Strokes, *, centre: bool = True, size: float = CANVAS, pen: float | None = None
) -> list[Glyph]:
    """A glyph for each character, from left to right.

    `pen` is the width of the line on the screen, if there was one: ink no larger is a dot.
    Without `centre` there is one glyph: the whole canvas of `size` × `size`, scaled down.
    """
    paths = as_paths(strokes)
    traces = trace_paths(paths)
    if not traces:
        return []
    if all(map(is_tap, paths)) or max(trace.size for trace in traces) < (pen or 0):
        glyphs = [Glyph(draw_centred(Trace(np.zeros((1, 2)))), oddness=1)]
    else:
        glyphs = [_glyph(digit) for digit in group(traces)]
    if centre:
        return glyphs
    scale = SIDE / size
    return _whole(draw(join(traces).points * scale, pen * scale if pen else PEN), glyphs)


def glyphs_of_picture(content: bytes, *, centre: bool = True) -> list[Glyph]:
    """The same for a picture file. Without `centre`, the whole picture's ink is scaled down."""
    centred, whole = both_of_picture(content)
    return centred if centre else whole


def both_of_picture(content: bytes) -> tuple[list[Glyph], list[Glyph]]:
    """The glyphs with centring and without, for the price of finding the ink once."""
    traces, ink = trace_picture(content)
    if not traces:
        return [], []
    glyphs = [_glyph(digit) for digit in group(traces)]
    small = Image.fromarray(ink.astype(np.float32)).resize((SIDE, SIDE), Image.Resampling.BOX)
    return glyphs, _whole(np.asarray(small), glyphs)


def image_of_picture(content: bytes) -> Array:
    """(28, 28): all the writing in a picture as one example, and blank if there is none."""
    parts = group(trace_picture(content)[0])
    return draw_centred(join(parts)) if parts else np.zeros((SIDE, SIDE), np.float32)


def _glyph(trace: Trace) -> Glyph:
    image = draw_centred(trace)
    if trace.size <= 2 * trace.width:
        return Glyph(image, oddness=1)
    length = image.sum() / max(PEN, trace.width * BOX / trace.size)
    return Glyph(image, float(np.interp(length / BOX, _SCRIBBLE, (0, 1))))


def _whole(image: Array, glyphs: Sequence[Glyph]) -> list[Glyph]:
    return [Glyph(image, min(glyph.oddness for glyph in glyphs))]
