"""Finds the writing in a picture: the patch most like handwriting, and what is written with it."""

import numpy as np
from scipy import ndimage

from core.arrays import Array
from core.ink.decoding import decode
from core.ink.paper import View, views
from core.ink.patches import Patch, find_patches
from core.ink.trace import Trace

_FAINTEST = 1.5  # likeness below which a patch is a flaw in the paper


def trace_picture(content: bytes) -> tuple[list[Trace], Array]:
    """The pieces of writing, and a map (rows, columns) of their ink."""
    candidates = [
        patch for view in views(decode(content)) for patch in find_patches(view, view.ink(), 2)[:12]
    ]
    main = max(candidates, key=lambda patch: patch.likeness, default=None)
    if main is None or main.likeness < _FAINTEST:
        return [], np.zeros((1, 1), bool)
    patches = _look_again(main) or [main]
    writing = _line_of(max(patches, key=lambda patch: patch.likeness), patches)
    ink = np.zeros(main.view.shade.shape, bool)
    for patch in writing:
        ink[patch.box] |= patch.mask
    times = int(100 / max(main.trace.size, 20)) + 1
    return [_subdivided(patch.trace, times) for patch in writing], ink


def _look_again(main: Patch) -> list[Patch]:
    """Now that the pen is known, whatever is much fainter, thinner or broader can go."""
    first, pen = main.view, main.trace.width
    widest = max(int(3.5 * pen), 11) | 1
    view = View(first.shade, widest, inverted=first.inverted, cropped=main.contact > 0)
    # A shadow dims the paper and the ink on it alike.
    light = 1 if view.inverted else (view.paper + 1) / (np.median(view.paper[main.box]) + 1)
    ink = view.ink(0.33 * main.contrast * np.clip(light, 0.5, 1.5))
    ink = ndimage.grey_opening(ink, max(round(0.33 * pen), 1))
    return find_patches(view, ink, link=0.02 * main.trace.height)


def _subdivided(trace: Trace, times: int) -> Trace:
    """Several points for each pixel, so that small writing has no holes once it is enlarged."""
    within = np.indices((times, times)).reshape(2, -1).T / times
    return Trace((trace.points[:, None] + within).reshape(-1, 2), trace.width)


def _line_of(main: Patch, patches: list[Patch]) -> list[Patch]:
    """Grows a line of writing from one patch, through neighbours that are in the same pen."""
    line = [main]
    waiting = [patch for patch in patches if patch is not main and _same_pen(main, patch)]
    for member in line:
        height = max(patch.trace.height for patch in line)
        near = [patch for patch in waiting if _is_near(member.trace, patch.trace, height)]
        line += near
        waiting = [patch for patch in waiting if patch not in near]
    return line


def _same_pen(main: Patch, other: Patch) -> bool:
    return (
        other.crispness > 0.4 * main.crispness
        and 0.4 < other.trace.width / main.trace.width < 2.5
        and other.trace.size < (1.3 if other.is_frame else 2.5) * main.trace.size
        and not (other.contact and _is_margin(other.trace, main))
        and not _is_printed_line(other, main)
    )


def _is_printed_line(other: Patch, main: Patch) -> bool:
    """A straight line on its own is a 1 only if it matches the writing closely."""
    line, writing = other.trace, main.trace
    matches = (
        line.size < 1.35 * writing.size
        and line.width > 0.65 * writing.width
        and other.crispness > 0.6 * main.crispness
    )
    return line.is_straight and not matches and writing.distance(line) > 0.15 * writing.size


def _is_margin(trace: Trace, main: Patch) -> bool:
    """Whether ink at the picture's edge is a margin or the table, and not cropped writing."""
    writing = main.trace
    if trace.is_straight and trace.size > 0.5 * writing.size:
        is_close = writing.distance(trace) < 0.15 * writing.height  # as the loose stem of a 4 is
        return not (main.contact and is_close and trace.size < 1.7 * writing.size)
    offset = max(abs(trace.top - writing.top), abs(trace.bottom - writing.bottom))
    return not main.contact and offset > 0.25 * writing.height


def _is_near(a: Trace, b: Trace, height: float) -> bool:
    columns = max(a.left, b.left) - min(a.right, b.right)
    rows = max(a.top, b.top) - min(a.bottom, b.bottom)
    if rows < -0.4 * min(a.height, b.height) and b.height > 0.45 * height:
        return columns < 2 * height
    return max(columns, rows) < 0.3 * height and a.distance(b) < 0.3 * height
