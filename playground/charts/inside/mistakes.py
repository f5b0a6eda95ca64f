"""Where a model goes wrong, and how its last hidden layer arranges the classes."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from core.arrays import Indices
from core.data.dataset import Dataset
from core.inside.embedding import HiddenMap
from core.inside.mistakes import Verdicts
from playground.charts.inside.marks import captioned, gallery, pickable, tile
from playground.charts.style import BLUE, GREY, PALETTE, RED, Figure, axis, faded, figure, label

MOST_CLASSES = 30
"""Of more classes, the charts show those in the most errors."""

MOST_EXAMPLES = 32


def confusion_chart(
    verdicts: Verdicts, class_names: Sequence[str], chosen: tuple[int, int] | None
) -> Figure:
    """A click's `customdata` is [label, answer]."""
    shown = verdicts.hardest(MOST_CLASSES)
    counts, right = verdicts.confusion[np.ix_(shown, shown)], np.eye(len(shown), dtype=bool)
    # Errors have a scale of their own, or the diagonal would leave them all pale.
    shades = np.where(
        right, -counts / counts.max(initial=1), counts / counts[~right].max(initial=1)
    )
    names = [label(class_names[index]) for index in shown]
    cells = {
        "type": "heatmap",
        "z": shades,
        "zmin": -1,
        "zmax": 1,
        "colorscale": [[0, faded(BLUE, 0.45)], [0.5, faded(GREY, 0.08)], [1, faded(RED, 0.85)]],
        "showscale": False,
        "xgap": 2,
        "ygap": 2,
        "customdata": [[[row, column] for column in shown.tolist()] for row in shown.tolist()],
        "hovertext": [
            [f"{truth} read as {answer}: {count}" for answer, count in zip(names, row, strict=True)]
            for truth, row in zip(names, counts, strict=True)
        ],
        "hoverinfo": "text",
    }
    # A heatmap's own text ignores the theme when its cells are see-through.
    rows, columns = np.nonzero(counts * (len(shown) <= 15))
    text = [str(count) for count in counts[rows, columns]]
    numbers = {"x": columns, "y": rows, "text": text, "mode": "text", "hoverinfo": "skip"}
    outlines = []
    if chosen and set(chosen) <= set(shown):
        y, x = np.searchsorted(shown, chosen).tolist()
        place = {"x0": x - 0.5, "x1": x + 0.5, "y0": y - 0.5, "y1": y + 0.5}
        outlines.append({"type": "rect", "line": {"color": BLUE, "width": 3}, **place})
    return figure(
        [cells, numbers | {"textfont": {"size": 13}}],
        xaxis=_class_axis("The network's answer", names) | {"range": [-0.5, len(names) - 0.5]},
        yaxis=_class_axis("True class", names) | {"range": [len(names) - 0.5, -0.5]},
        shapes=outlines,
        margin={"t": 26},  # or the toolbar would cover a cell
        showlegend=False,
    )


def accuracy_chart(verdicts: Verdicts, class_names: Sequence[str]) -> Figure:
    """Dots rather than bars, so that the axis needn't start at zero."""
    shown = verdicts.hardest(MOST_CLASSES)
    shares = verdicts.class_accuracies[shown]
    dots = {
        "y": shares,
        "mode": "markers+text" if len(shown) <= 10 else "markers",
        "marker": {"size": 14, "color": [PALETTE[index % len(PALETTE)] for index in shown]},
        "texttemplate": "%{y:.1%}",
        "textposition": "top center",
        "textfont": {"size": 12},
        "cliponaxis": False,
        "hovertemplate": "%{y:.1%}<extra></extra>",
    }
    names = [label(class_names[index]) for index in shown]
    margin = max(0.01, (1 - float(np.nanmin(shares, initial=1))) / 8)
    span = [float(np.nanmin(shares, initial=1)) - margin, 1 + margin / 2]
    return figure(
        [dots],
        xaxis=_class_axis("True class", names) | {"showgrid": True},
        yaxis=axis("Accuracy", tickformat=".3~%", range=span, zeroline=False),
    )


def examples_picture(verdicts: Verdicts, entries: Indices, data: Dataset) -> str:
    """Picks are examples."""
    items = []
    for entry in entries[:MOST_EXAMPLES]:
        truth, answer = (data.class_names[c[entry]] for c in (verdicts.labels, verdicts.answers))
        example, sure = verdicts.examples[entry], f"{verdicts.confidences[entry]:.0%}"
        picture = tile(data.images[example], "ink", "", 255)
        content = captioned(captioned(picture, f"{truth} → {answer}", "misread"), sure)
        items.append(pickable(example, f"{truth}, read as {answer} with {sure}", content))
    return gallery(items, 62)


def hidden_chart(hidden: HiddenMap, data: Dataset) -> Figure:
    """Each example as its class's name, or as a dot if names are long. `customdata` is which."""
    assert data.labels is not None
    labels = data.labels[hidden.examples]
    is_short, traces = max(map(len, data.class_names)) <= 2, []
    for index in np.unique(labels):
        own, name = labels == index, label(data.class_names[index])
        colour = PALETTE[index % len(PALETTE)]
        traces.append(
            {
                "x": hidden.places[own, 0],
                "y": hidden.places[own, 1],
                "name": name,
                "text": name,
                "customdata": hidden.examples[own].tolist(),
                "mode": "text" if is_short else "markers",
                "textfont": {"color": colour, "size": 13, "weight": 700},
                "marker": {"color": colour, "size": 7},
                "hoverinfo": "text",
            }
        )
    bare = {"showticklabels": False, "showgrid": False, "zeroline": False, "showline": True}
    return figure(
        traces,
        xaxis=axis("t-SNE 1", linecolor=faded(GREY, 0.4), **bare),
        yaxis=axis("t-SNE 2", linecolor=faded(GREY, 0.4), **bare),
        showlegend=not is_short and len(traces) <= len(PALETTE),
        margin={"l": 30, "b": 30},
    )


def _class_axis(title: str, names: list[str]) -> dict[str, Any]:
    ticks = {"tickvals": list(range(len(names))), "ticktext": names}
    return axis(title, showgrid=False, zeroline=False, fixedrange=True, **ticks)
