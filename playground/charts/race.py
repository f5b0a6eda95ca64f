"""The entrants' curves in one chart: a line for the mean, and a band for the seeds."""

import math
from collections.abc import Callable, Iterator, Sequence
from typing import Any, Literal, NamedTuple

import numpy as np

from core.arrays import Array, Indices
from core.curves import spaced
from core.optimizers import Optimizer
from core.race.entrant import Entrant, clock
from core.race.measures import SMOOTHING, TRAINING_LOSS, Measure
from core.race.race import Race
from core.run import Run
from playground.charts.curves import measure_axis
from playground.charts.race_labels import End, end_labels, label_margin
from playground.charts.style import (
    GREY,
    Figure,
    Trace,
    axis,
    faded,
    figure,
    label,
    line_style,
    optimizer_style,
)

Along = Literal["steps", "epochs", "seconds"]
Style = dict[str, Any]

POINTS = 250
_X_TITLES = {"steps": "Step", "epochs": "Epoch", "seconds": "Seconds of its own compute time"}


class _Lines(NamedTuple):
    x: Array
    seeds: Array
    """(seeds, points)"""
    raw: Array | None


def entrant_styles(race: Race) -> list[Style]:
    """Optimizers keep their own look, unless one of them enters twice."""
    kinds = [Optimizer.parse(entry.optimizer).name for entry in race.lineup]
    if len(set(kinds)) == len(kinds):
        return [optimizer_style(kind) for kind in kinds]
    return [line_style(index) for index in range(len(kinds))]


def race_curves(
    race: Race, runs: Sequence[Run], measure: Measure = TRAINING_LOSS, **options: Any
) -> Figure:
    """`runs` are those of `race.experiments()`. The options are those of `entrant_curves`."""
    return entrant_curves(race.entrants(runs), entrant_styles(race), measure, **options)


def entrant_curves(
    entrants: Sequence[Entrant],
    styles: Sequence[Style],
    measure: Measure = TRAINING_LOSS,
    *,
    along: Along = "steps",
    log: bool = True,
    smoothing: float = SMOOTHING,
    target: float | None = None,
    height: int = 300,
) -> Figure:
    """`height` is the chart's, to keep labels apart."""
    runs = [run for entrant in entrants for run in entrant.runs]
    log = log and measure.is_loss
    drawn = [
        (entrant, style, _lines(entrant, measure, along, smoothing))
        for entrant, style in zip(entrants, styles, strict=True)
    ]
    low, high = _extent([(e, lines) for e, _, lines in drawn], measure, log)

    scale: Callable[[float], float] = math.log10 if log else float
    if measure.is_loss:  # room at the top for the labels of those that are out
        headroom = 0.07 * sum(entrant.is_out for entrant in entrants)
        high *= (high / low) ** headroom if log else 1 + headroom

    behind: list[Trace] = []
    front: list[Trace] = []
    ends = []
    for number, (entrant, style, lines) in enumerate(drawn):
        colour, x, mean = style["color"], lines.x, lines.seeds.mean(axis=0)
        behind += _raw_and_band(lines, colour, number)
        line = {"line": style | {"width": 2.5}, "mode": "lines" if len(x) > 1 else "markers"}
        front.append(
            {"x": x, "y": mean, "name": label(entrant.name), "uid": f"mean{number}", **line}
        )
        if entrant.diverged:
            behind.append(_crashes(entrant, colour, along, high))
        if entrant.is_out:
            ends.append(End(f"{entrant.name} (diverged)", colour, max(behind[-1]["x"]), high))
        elif len(x):
            ends.append(End(entrant.name, colour, float(x[-1]), float(mean[-1])))

    if along == "seconds":
        finish = max((end.x for end in ends), default=0) or 1
    else:
        finish = max(_position(run, np.array([run.total_steps]), along)[0] for run in runs)
    return figure(
        behind + front,
        xaxis=axis(_X_TITLES[along], hoverformat=",.4~g", **_spanning(0, finish)),
        yaxis=result_axis(measure, high / low if log else None) | _spanning(low, high, log),
        annotations=end_labels(ends, low, high, height, scale),
        shapes=[] if target is None else [_target_line(target)],
        margin={"r": label_margin([entrant.name for entrant in entrants])},
        showlegend=False,
        hovermode="x unified",
    )


def result_axis(measure: Measure, ratio: float | None) -> dict[str, Any]:
    """With the `ratio` of its top to its bottom, a loss axis is logarithmic."""
    if not measure.is_loss:
        accuracy = measure_axis("accuracy") | axis(measure.title)
        del accuracy["range"]  # with a null range, plotly.js fails on the next frame
        return accuracy
    ticks = {"tickformat": "~g", "dtick": "D2" if 4 < ratio < 2000 else None} if ratio else {}
    return measure_axis("loss", log=bool(ratio)) | axis(measure.title, **ticks)


def _spanning(low: float, high: float, log: bool = False) -> dict[str, Any]:
    """Bounds on the automatic range, since a fixed range that moves would undo a zoom."""
    if log:  # plotly.js misreads minallowed and maxallowed together on a log axis
        return {"autorangeoptions": {"minallowed": math.log10(low), "clipmax": high}}
    return {"autorangeoptions": {"minallowed": float(low), "maxallowed": float(high)}}


def _lines(entrant: Entrant, measure: Measure, along: Along, smoothing: float) -> _Lines:
    """As far as all its healthy seeds have come. If there are none: the one that lasted longest."""
    runs = [run for run in entrant.runs if run.status != "diverged"]
    runs = runs or [max(entrant.runs, key=lambda run: run.step)]
    curves = [measure.curve(run, smoothing) for run in runs]
    shown = spaced(min(len(steps) for steps, _ in curves), POINTS)
    steps = curves[0][0][shown]
    x = np.mean([_position(run, steps, along) for run in runs], axis=0)
    raw = runs[0].curve["loss"][shown] if measure == TRAINING_LOSS and smoothing else None
    return _Lines(x, np.array([values[shown] for _, values in curves]), raw)


def _position(run: Run, steps: Indices, along: Along) -> Array:
    if along == "seconds":
        return clock(run, steps)
    return steps * (run.experiment.batch_size / run.source.train_count if along == "epochs" else 1)


def _extent(
    drawn: Sequence[tuple[Entrant, _Lines]], measure: Measure, log: bool
) -> tuple[float, float]:
    """What the y axis covers. A loss on its way to infinity mustn't flatten the others."""
    healthy = [lines.seeds for entrant, lines in drawn if not entrant.is_out and lines.seeds.size]
    healthy = healthy or [lines.seeds for _, lines in drawn if lines.seeds.size]
    if not measure.is_loss:
        # The race is decided in the last few per cent, so the climb from chance is cut off.
        worst = min((float(seeds[:, -1].min()) for seeds in healthy), default=0)
        return next(floor for floor in (0.8, 0.5, 0) if floor == 0 or worst > floor + 0.1), 1.0
    low = min((float(seeds.min()) for seeds in healthy), default=1)
    high = max((float(seeds[:, [0, -1]].max()) for seeds in healthy), default=2)
    return (max(low, 1e-9) / 1.25, max(high, 1e-9) * 1.2) if log else (0, max(high, 1e-9) * 1.1)


def _raw_and_band(lines: _Lines, colour: str, number: int) -> Iterator[Trace]:
    x, seeds, raw = lines
    quiet = {"mode": "lines", "hoverinfo": "skip"}
    if raw is not None:
        faint = {"color": faded(colour, 0.25), "width": 1}
        yield {"x": x, "y": raw, "line": faint, "uid": f"raw{number}", **quiet}
    if len(seeds) > 1:
        outline = np.concatenate([seeds.min(axis=0), seeds.max(axis=0)[::-1]])
        band = {"fill": "toself", "fillcolor": faded(colour, 0.22), "line": {"width": 0}}
        yield (
            {"x": np.concatenate([x, x[::-1]]), "y": outline, "uid": f"band{number}"} | band | quiet
        )


def _crashes(entrant: Entrant, colour: str, along: Along, top: float) -> Trace:
    """A cross where each of its seeds diverged, along the top of the chart."""
    broken = [run for run in entrant.runs if run.status == "diverged"]
    return {
        "x": [float(_position(run, np.array([run.step]), along)[0]) for run in broken],
        "y": [0.999 * top] * len(broken),
        "mode": "markers",
        "marker": {"symbol": "x", "size": 12, "color": colour},
        "cliponaxis": False,
        "hovertemplate": f"{label(entrant.name)} diverged<extra></extra>",
    }


def _target_line(target: float) -> dict[str, Any]:
    text = {"text": "target", "textposition": "start", "yanchor": "top", "font": {"size": 12}}
    place = {"x0": 0, "x1": 1, "xref": "paper", "y0": target, "y1": target}
    return {"type": "line", "line": {"color": GREY, "width": 1}, "label": text, **place}
