"""Which traces make up one digit, and which are stray."""

from collections.abc import Sequence

import numpy as np

from core.ink.trace import Trace, join

DOT = 0.12
"""A trace smaller than this share of the largest is a stray dot."""

SHORT = 0.33
"""Ink lower than this share of its neighbour can't be a digit of its own."""

REACH = 0.4
"""How far from a digit its loose parts may lie, as a share of its size."""


def group(traces: Sequence[Trace]) -> list[Trace]:
    """One trace for each digit, from left to right."""
    if len(traces) < 2:
        return list(traces)
    largest = max(trace.size for trace in traces)
    parts = [trace for trace in traces if trace.size >= DOT * largest]
    # From the tallest down, so that a bar or a cap finds all the bodies there to choose from.
    parts.sort(key=lambda part: -part.height)
    while len(merged := _merge(parts)) < len(parts):
        parts = merged
    main = max(parts, key=lambda part: part.height)
    digits = [part for part in parts if part.height >= SHORT * main.height]
    return sorted(digits, key=lambda digit: digit.left + digit.right)


def _merge(parts: list[Trace]) -> list[Trace]:
    digits: list[Trace] = []
    for part in parts:
        owners = [index for index, digit in enumerate(digits) if _belong_together(digit, part)]
        if owners:
            nearest = min(owners, key=lambda index: _remoteness(digits[index], part))
            digits[nearest] = join([digits[nearest], part])
        else:
            digits.append(part)
    return sorted(digits, key=lambda digit: -digit.height)


def _remoteness(digit: Trace, part: Trace) -> float:
    return digit.distance(part) - 0.1 * _shared_columns(digit, part)


def _shared_columns(a: Trace, b: Trace) -> float:
    """Negative where there is a gap."""
    return min(a.right, b.right) - max(a.left, b.left)


def _belong_together(a: Trace, b: Trace) -> bool:
    size, height = max(a.size, b.size), max(a.height, b.height)
    columns = _shared_columns(a, b)
    rows = min(a.bottom, b.bottom) - max(a.top, b.top)
    if min(columns, rows) < -REACH * size:
        return False
    gap = a.distance(b)
    # How well the two stand on one line, as neighbouring digits do: 1 at best.
    level = rows / (max(a.bottom, b.bottom) - min(a.top, b.top))
    is_bar = min(a.height, b.height) <= SHORT * height
    is_stacked = columns > 0.5 * min(a.breadth, b.breadth) and level < 0.5
    if is_bar or is_stacked:
        return gap < REACH * size
    if columns > 0 and _interlocked(a, b):
        return True
    # The worse they line up, the wider the gap that two parts of one digit may leave.
    allowed = np.interp(level, (0.55, 0.8), (0.08, 0.025))
    if _could_be_open_four(*sorted((a, b), key=lambda part: part.left)):
        allowed = np.interp(level, (0.7, 0.9), (0.22, 0.1))
    return bool(gap < allowed * height)


def _could_be_open_four(left: Trace, right: Trace) -> bool:
    """An L beside a stem. An L lies all on the lower left of the line from its head to its toe."""
    points = (left.points @ (1, 1j)) / left.height
    foot = points[points.imag > points.imag.min() + 0.5]
    head, toe = points[points.imag.argmin()], foot[foot.real.argmax()]
    aside = ((points - head) / (toe - head)).imag * abs(toe - head)
    is_l = aside.min() > -0.1 and aside.max() > 0.12 and np.median(aside) > 0.4 * aside.max()
    is_longer = right.bottom > left.bottom + 0.05 * right.height
    return bool(is_l and is_longer and right.crookedness < 0.07 * right.size)


def _interlocked(a: Trace, b: Trace) -> bool:
    """Whether, in the rows that they share, each reaches to the right of the other somewhere."""
    apart = a.outline()[:, None] - b.outline()
    sideways = apart[..., 0][np.abs(apart[..., 1]) < 0.02 * max(a.height, b.height)]
    return bool((sideways > 0).any() and (sideways < 0).any())
