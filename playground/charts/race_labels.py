"""Names at the ends of lines, moved apart where lines end close together."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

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
    given, floor, ceiling = list(wanted), LINE_PIXELS / 2, room - LINE_PIXELS / 2
    for index in order:
        given[index] = max(given[index], floor)
        floor = given[index] + LINE_PIXELS
    for index in reversed(order):
        given[index] = min(given[index], ceiling)
        ceiling = given[index] - LINE_PIXELS
    return given
