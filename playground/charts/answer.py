"""A network's answer: the digit, what it saw, and a bar for each class."""

from collections.abc import Sequence
from html import escape

from core.arrays import Array
from core.ink.reading import NOT_SURE, Reading
from core.largest import largest
from playground.charts.tiles import sheet

MOST_BARS = 10


def probability_bars(probabilities: Array, class_names: Sequence[str]) -> str:
    """Of more than ten classes, the ten likeliest."""
    shown = largest(probabilities, MOST_BARS)
    bars = [
        f'<div class="{"best" if index == probabilities.argmax() else ""}" '
        f'title="{escape(class_names[index])}: {probabilities[index]:.1%}">'
        f"<small>{100 * probabilities[index]:.0f}</small>"
        f'<i style="height:calc(2px + {probabilities[index]:.3f} * var(--bar))"></i>'
        f"<span>{escape(class_names[index])}</span></div>"
        for index in shown
    ]
    wordy = "wordy" if max(map(len, class_names)) > 2 else ""
    return f'<div class="bars {wordy}">{"".join(bars)}</div>'


def answer_text(reading: Reading) -> str:
    text = "not sure" if reading.text and not reading.text.strip(NOT_SURE) else reading.text
    return f'<div class="answer {"long" if len(text) > 3 else ""}">{escape(text)}</div>'


def evidence(reading: Reading, class_names: Sequence[str]) -> str:
    """For each mark, the 28×28 that the network saw and its probabilities in per cent."""
    return "".join(
        '<div class="evidence">'
        + sheet(mark.image[None], "ink", "What the network saw", tile_pixels=56, limit=1)
        + probability_bars(mark.probabilities, class_names)
        + "</div>"
        for mark in reading.marks
    )
