"""Charts of a run's frames. The frames are evenly spaced, so the busy first steps get room."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from core.architecture import Architecture
from core.arrays import Array
from core.inside.blocks import weighted_blocks
from core.inside.signals import Histogram, Signals
from core.largest import largest
from playground.charts.answer import MOST_BARS
from playground.charts.style import (
    BLUE,
    GREY,
    ORANGE,
    Figure,
    Trace,
    axis,
    faded,
    figure,
    label,
    line_style,
)

RIDGE = 2.5
"""A histogram's height, in gaps between frames, for up to 12 frames."""


def answer_chart(
    probabilities: Array, class_names: Sequence[str], steps: Sequence[int], now: int
) -> Figure:
    """(frames, classes). `now` is a position in `steps`, and so is the x of a click."""
    shown = largest(probabilities.max(axis=0), MOST_BARS)
    best = probabilities[now].argmax()
    lines = [
        _line(probabilities[:, index], label(class_names[index]), index, index == best)
        for index in shown
    ]
    return _over_time(lines, steps, now, axis("Probability", tickformat=".0%", range=[-0.02, 1.03]))


def stuck_chart(
    architecture: Architecture, frames: Sequence[Signals], steps: Sequence[int], now: int
) -> Figure | None:
    """The share of dead or saturated units. None without a ReLU, sigmoid or tanh."""
    lines: list[Trace] = []
    for block in weighted_blocks(architecture):
        for index in range(block.first, block.stop):
            for kind in "dead", "saturated":
                shares = [getattr(frame.layers[index], kind) for frame in frames]
                if shares[0] is not None:
                    lines.append(_line(np.array(shares), f"{block.name} {kind}", len(lines)))
    share = axis("Share", tickformat=".0%", range=[-0.02, 1.03])
    if not lines:
        return None
    if len(frames) > 1:
        return _over_time(lines, steps, now, share)
    names, shares = [line["name"] for line in lines], [line["y"][0] for line in lines]
    bars = {"type": "bar", "x": names, "y": shares, "marker": {"color": ORANGE}}
    bars |= {"texttemplate": "%{y:.0%}", "textposition": "outside", "hoverinfo": "skip"}
    return figure([bars], xaxis=axis("Layer"), yaxis=share)


def gradient_chart(
    architecture: Architecture, frames: Sequence[Signals], steps: Sequence[int], now: int
) -> Figure:
    blocks, lines = weighted_blocks(architecture), []
    for place in [*range(now), *range(now + 1, len(frames)), now]:
        sizes = np.array([frames[place].layers[block.first].gradient_size for block in blocks])
        colour = ORANGE if place == now else BLUE if place == 0 else faded(GREY, 0.35)
        stands_out = place in (0, now)
        lines.append(
            {
                "x": [block.name for block in blocks],
                "y": sizes,
                "name": f"Step {steps[place]:,}",
                "mode": "lines+markers" if stands_out or len(blocks) == 1 else "lines",
                "line": {"color": colour, "width": 3 if stands_out else 1},
                "showlegend": stands_out,
            }
        )
    size = axis(
        "Gradient size",
        type="log",
        exponentformat="power",
        minorloglabels="none",
        hoverformat=".2e",
    )
    drawn = np.concatenate([np.asarray(line["y"]) for line in lines])
    if len(powers := np.log10(drawn[np.isfinite(drawn) & (drawn > 0)])):
        size["range"] = [np.floor(powers.min()) - 0.1, np.ceil(powers.max()) + 0.1]
    return figure(lines, xaxis=axis("Layer"), yaxis=size, showlegend=True)


def ridges(histograms: Sequence[Histogram], name: str, steps: Sequence[int], now: int) -> Figure:
    """A histogram for each frame, the first at the back. Heights are square roots of the shares."""
    shapes, tallest = [], RIDGE * max(1, len(steps) / 12)
    for place, (edges, shares) in enumerate(histograms):
        heights = tallest * np.sqrt(shares / (shares.max() or 1))
        colour = ORANGE if place == now else BLUE
        shapes.append(
            {
                "x": np.concatenate([edges[:1], (edges[:-1] + edges[1:]) / 2, edges[-1:]]),
                "y": place - np.pad(heights, 1),
                "name": f"Step {steps[place]:,}",
                "mode": "lines",
                "fill": "toself",
                "fillcolor": faded(colour, 0.6 if place == now else 0.16),
                "line": {"color": colour, "width": 2 if place == now else 1},
                "hoverinfo": "name",
                "zorder": int(place == now),
            }
        )
    # A single histogram has no steps to tell apart.
    rows = _step_axis(steps) if len(steps) > 1 else axis("How many", tickvals=[], zeroline=False)
    return figure(
        shapes,
        xaxis=axis(name, exponentformat="power", nticks=5, tickangle=0),
        yaxis=rows | {"range": [len(steps) - 0.8, -1.05 * tallest], "showgrid": False},
        showlegend=False,
    )


def _line(values: Array, name: str, index: int, bold: bool = False) -> Trace:
    style = line_style(index) | ({"width": 4, "dash": "solid"} if bold else {"width": 2})
    return {
        "y": values,
        "name": name,
        "mode": "lines+markers",
        "marker": {"size": 4},
        "line": style,
    }


def _over_time(lines: list[Trace], steps: Sequence[int], now: int, y: dict[str, Any]) -> Figure:
    mark = {"type": "line", "x0": now, "x1": now, "y0": 0, "y1": 1, "yref": "paper"}
    return figure(
        [line | {"hovertemplate": "%{y:.1%}"} for line in lines],
        xaxis=_step_axis(steps),
        yaxis=y,
        shapes=[mark | {"line": {"color": GREY, "width": 1.5, "dash": "dash"}}],
        showlegend=True,
    )


def _step_axis(steps: Sequence[int]) -> dict[str, Any]:
    ticks = np.unique(np.linspace(0, len(steps) - 1, 6).round().astype(int)).tolist()
    return axis("Step", tickvals=ticks, ticktext=[f"{steps[t]:,}" for t in ticks], zeroline=False)
