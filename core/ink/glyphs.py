"""Strokes or a picture as the 28×28 images that a network reads. No network is needed yet."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from PIL import Image

from core.arrays import SIDE, Array
from core.ink.drawing import PEN, draw, draw_centred
from core.ink.grouping import group
from core.ink.strokes import Strokes, is_tap, trace_strokes
from core.ink.trace import Trace, join

CANVAS = 280


@dataclass(frozen=True, eq=False)
class Glyph:
    """The ink of one character."""

    image: Array
    """(28, 28) float32, 0 for paper and 1 for ink."""
    legible: bool = True
    """False for a dot or a scribble, which no network should be believed about."""


def glyphs_of_strokes(
    strokes: Strokes, *, centre: bool = True, size: float = CANVAS, pen: float | None = None
) -> list[Glyph]:
    """A glyph for each character, from left to right.

    `pen` is the width of the line on the screen, if there was one: ink no larger is a dot.
    Without `centre` there is one glyph: the whole canvas of `size` × `size`, scaled down.
    """
    traces = trace_strokes(strokes)
    if not traces:
        return []
    if is_tap(strokes) or max(trace.size for trace in traces) < (pen or 0):
        glyphs = [Glyph(draw_centred(Trace(np.zeros((1, 2)))), legible=False)]
    else:
        glyphs = [_glyph(digit) for digit in group(traces)]
    if centre:
        return glyphs
    scale = SIDE / size
    return _whole(draw(join(traces).points * scale, pen * scale if pen else PEN), glyphs)


def glyphs_of_picture(content: bytes, *, centre: bool = True) -> list[Glyph]:
    """The same for a picture file. Without `centre`, the whole picture's ink is scaled down."""
    from core.ink.picture import trace_picture  # brings in SciPy, which strokes don't need

    traces, ink = trace_picture(content)
    glyphs = [_glyph(digit) for digit in group(traces)]
    if centre or not glyphs:
        return glyphs
    small = Image.fromarray(ink.astype(np.float32)).resize((SIDE, SIDE), Image.Resampling.BOX)
    return _whole(np.asarray(small), glyphs)


def image_of_picture(content: bytes) -> Array:
    """(28, 28): all the writing in a picture as one example, and blank if there is none."""
    from core.ink.picture import trace_picture

    parts = group(trace_picture(content)[0])
    return draw_centred(join(parts)) if parts else np.zeros((SIDE, SIDE), np.float32)


def _glyph(trace: Trace) -> Glyph:
    return Glyph(draw_centred(trace), trace.size > 2 * trace.width)


def _whole(image: Array, glyphs: Sequence[Glyph]) -> list[Glyph]:
    return [Glyph(image, any(glyph.legible for glyph in glyphs))]
