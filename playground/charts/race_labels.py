"""Names at the ends of lines, moved apart where lines end close together."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from playground.charts.style import label

LINE_PIXELS = 18
AXIS_PIXELS = 56
"""What the x axis and the top margin take of a chart's height."""


class End(NamedTuple):
    text: str
    colour: str
    x: float
    y: float


def end_labels(
    ends: Sequence[End], low: float, high: float, height: int, scale: Callable[[float], float]
) -> list[dict[str, Any]]:
    """Annotations for a y axis from `low` to `high`. `scale` is log10 for a logarithmic one."""
    room, bottom = height - AXIS_PIXELS, scale(low)
    places = [scale(min(max(end.y, low), high)) for end in ends]
    pixels = [room * (place - bottom) / (scale(high) - bottom) for place in places]
    return [
        {
            "text": f"<b>{label(end.text)}</b>",
            "font": {"color": end.colour, "size": 15},
            "x": end.x,
            "y": place,
            "xanchor": "left",
            "ax": 12,
            "ay": wanted - given,
            "arrowcolor": end.colour,
            "arrowwidth": 1,
            "arrowhead": 0,
        }
        for end, place, wanted, given in zip(ends, places, pixels, apart(pixels, room), strict=True)
    ]


def label_margin(names: Sequence[str]) -> int:
    return 24 + 9 * min(max(map(len, names)), 22)


def apart(wanted: Sequence[float], room: float) -> list[float]:
    """Heights in the same order, a line apart, and between 0 and `room` if they fit."""
    order = sorted(range(len(wanted)), key=lambda index: wanted[index])
    # Take away the room that the labels below need, and the rest only has to be in order.
    below = LINE_PIXELS * np.arange(len(order))
    rest = np.array([wanted[index] for index in order]) - below
    pushed_up, pushed_down = np.maximum.accumulate(rest), np.minimum.accumulate(rest[::-1])[::-1]
    highest = room - LINE_PIXELS * (len(order) - 0.5)
    given = below + np.clip((pushed_up + pushed_down) / 2, LINE_PIXELS / 2, highest)
    return [float(given[order.index(index)]) for index in range(len(order))]
