"""The lessons' own charts. Curves that race and paths on a surface come from the Race's."""

import math
from collections.abc import Mapping, Sequence
from statistics import fmean
from typing import Any, NamedTuple

import numpy as np

from core.arrays import Array
from core.race.entrant import Entrant
from playground.charts.curves import measure_axis
from playground.charts.style import (
    BLUE,
    GREY,
    ORANGE,
    PALETTE,
    TRAINING,
    VALIDATION,
    Figure,
    Trace,
    axis,
    faded,
    figure,
)

Axis = dict[str, Any]

BINS = 40
SYMBOLS = ("circle", "square", "diamond", "triangle-up")


class Line(NamedTuple):
    name: str
    x: Array
    y: Array
    style: dict[str, Any]
    crosses: Array | None = None
    """Where along x a run diverged."""


def log_axis(title: str, ends: tuple[float, float]) -> Axis:
    low, high = map(math.log10, ends)
    ticks = math.ceil((high - low) / 7)
    return axis(
        title, type="log", range=[low - 0.1, high + 0.1], exponentformat="power", dtick=ticks
    )


def lines(drawn: Sequence[Line], x: Axis, y: Axis) -> Figure:
    traces: list[Trace] = []
    for line in drawn:
        look = {"mode": "lines+markers", "line": line.style | {"width": 2.5}, "marker": {"size": 6}}
        traces.append({"x": line.x, "y": line.y, "name": line.name, **look})
        if line.crosses is not None:
            cross = {"symbol": "x", "size": 12, "color": line.style["color"]}
            place = {"x": line.crosses, "y": np.full(len(line.crosses), 0.04)}
            about = {"hovertemplate": "diverged", "name": line.name, "showlegend": False}
            traces.append({**place, "mode": "markers", "marker": cross, **about})
    return figure(traces, xaxis=x, yaxis=y, hovermode="x unified")


def dots(names: Sequence[str], xs: Array, ys: Array, x: Axis, y: Axis) -> Figure:
    """The highest is a star."""
    hover = {"mode": "markers", "hovertemplate": "%{text}: %{y:.1%} at %{x:.2g}<extra></extra>"}
    traces = [{"x": xs, "y": ys, "text": names, "marker": {"color": faded(BLUE, 0.7), "size": 9}}]
    if len(names):
        best, star = int(ys.argmax()), {"color": ORANGE, "size": 18, "symbol": "star"}
        traces.append({"x": [xs[best]], "y": [ys[best]], "text": [names[best]], "marker": star})
    return figure([trace | hover for trace in traces], xaxis=x, yaxis=y, showlegend=False)


def bars(values: Mapping[str, Sequence[float]], x: Axis, number: str) -> Figure:
    """A bar to the mean of each name's values, and a dot for each if there are several."""
    names = list(values)
    means = [fmean(each) if each else None for each in values.values()]
    spread = [(value, name) for name in names if len(values[name]) > 1 for value in values[name]]
    bar = {"type": "bar", "orientation": "h", "marker": {"color": faded(BLUE, 0.55)}}
    seeds = {"mode": "markers", "marker": {"color": BLUE, "size": 6}}
    # The numbers stand in a column of their own, clear of the dots.
    column = {"xref": "paper", "x": 1, "xanchor": "left", "showarrow": False}
    return figure(
        [
            {"x": means, "y": names, "hoverinfo": "skip", **bar},
            {"x": [v for v, _ in spread], "y": [n for _, n in spread], "hoverinfo": "x", **seeds},
        ],
        xaxis=x,
        yaxis={"type": "category", "range": [len(names) - 0.5, -0.5], "ticksuffix": " "},
        annotations=[
            {"y": row, "text": f"<b>{number.format(mean)}</b>", **column}
            for row, mean in enumerate(means)
            if mean is not None
        ],
        margin={"r": 84},
        showlegend=False,
    )


def gap_curves(entrant: Entrant) -> Figure:
    """Training and validation accuracy, as means over the seeds, with the gap shaded."""
    runs = [run for run in entrant.runs if run.status != "diverged"] or entrant.runs
    count, first = min(len(run.checks) for run in runs), runs[0]
    per_step = first.experiment.batch_size / first.source.train_count
    epochs = np.array([check.step * per_step for check in first.checks[:count]])

    def line(name: str, field: str, colour: str) -> Trace:
        values = [[getattr(check, field) for check in run.checks[:count]] for run in runs]
        look = {"mode": "lines", "line": {"color": colour, "width": 2.5}}
        return {"x": epochs, "y": np.mean(values, axis=0), "name": name, **look}

    shade = {"fill": "tonexty", "fillcolor": faded(GREY, 0.2)}
    return figure(
        [
            line("Training", "train_accuracy", TRAINING),
            line("Validation", "validation_accuracy", VALIDATION) | shade,
        ],
        xaxis=axis("Epoch", range=[0, first.total_steps * per_step], hoverformat=".0f"),
        yaxis=measure_axis("accuracy"),
        legend={"traceorder": "normal"},
        showlegend=True,
        hovermode="x unified",
    )


def violins(layers: Sequence[Array], ends: tuple[float, float], title: str) -> Figure:
    """A histogram on its side for each layer. Values past the ends count in the outer bins."""
    traces = []
    for number, values in enumerate(layers, 1):
        counts, edges = np.histogram(np.clip(values, *ends), BINS, ends)
        widths = np.repeat(0.46 * counts / counts.max(initial=1), 2)
        heights = np.repeat(edges, 2)[1:-1]
        outline = {
            "x": np.append(number + widths, number - widths[::-1]),
            "y": np.append(heights, heights[::-1]),
        }
        look = {"fill": "toself", "fillcolor": BLUE, "line": {"color": BLUE, "width": 0.3}}
        traces.append({**outline, **look, "mode": "lines", "hoverinfo": "skip"})
    room = 0.02 * (ends[1] - ends[0])
    return figure(
        traces,
        xaxis=axis("Layer", dtick=1, range=[0.5, len(layers) + 0.5], showgrid=False),
        yaxis=axis(title, range=[ends[0] - room, ends[1] + room]),
        showlegend=False,
    )


def agreement(slopes: Mapping[str, tuple[Array, Array]]) -> Figure:
    """Slopes found by nudging against those of backprop, and the line where they are equal."""
    every = np.concatenate([nudged for nudged, _ in slopes.values()])
    ends = [float(every.min()), float(every.max())]
    diagonal = {"x": ends, "y": ends, "mode": "lines", "line": {"color": GREY, "width": 1}}
    traces: list[Trace] = [diagonal | {"showlegend": False, "hoverinfo": "skip"}]
    for i, (name, (x, y)) in enumerate(slopes.items()):
        marker = {"color": faded(PALETTE[i], 0.75), "symbol": SYMBOLS[i % 4], "size": 9}
        traces.append({"x": x, "y": y, "name": name, "mode": "markers", "marker": marker})
    return figure(traces, xaxis=axis("Slope by nudging"), yaxis=axis("Slope by backprop"))
