"""Pictures that explain an answer."""

from collections.abc import Sequence
from html import escape

from core.arrays import Array
from core.ink.why import ShiftMap
from playground.charts.style import ORANGE, SKY, Figure, axis, figure, label
from playground.charts.tiles import sheet


def shift_chart(shifted: ShiftMap, class_names: Sequence[str]) -> Figure:
    """The answer at each shift. Blue cells agree with the one in the middle."""
    answers, middle = shifted.answers, len(shifted.shifts) // 2
    cells = {
        "type": "heatmap",
        "x": shifted.shifts,
        "y": shifted.shifts,
        "z": (answers == answers[middle, middle]).astype(int),
        "zmin": 0,
        "zmax": 1,
        "text": [[label(class_names[answer][:3]) for answer in row] for row in answers],
        "texttemplate": "%{text}",
        "textfont": {"size": 15, "color": "#11141c"},
        "colorscale": [[0, ORANGE], [1, SKY]],
        "showscale": False,
        "xgap": 2,
        "ygap": 2,
        "hoverinfo": "skip",
    }
    bare = {"showgrid": False, "zeroline": False, "dtick": 4, "fixedrange": True}
    return figure(
        [cells],
        xaxis=axis("Pixels to the right", **bare),
        yaxis=axis("Pixels down", autorange="reversed", **bare),
    )


def labelled_digits(
    images: Sequence[Array] | Array, labels: Sequence[str], pixels: int = 72
) -> str:
    tiles = (
        f'<div style="width:{pixels}px">'
        f"{sheet(image[None], 'ink', text, tile_pixels=pixels, limit=1)}{escape(text)}</div>"
        for image, text in zip(images, labels, strict=True)
    )
    return f'<div class="digits">{"".join(tiles)}</div>'
