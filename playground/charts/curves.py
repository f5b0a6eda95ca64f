"""A run's loss and accuracy, step by step."""

from typing import Any, Literal

import numpy as np

from core.curves import smoothed, spaced
from core.run import Run
from playground.charts.style import GREY, TRAINING, VALIDATION, Figure, Trace, axis, figure

Measure = Literal["loss", "accuracy"]


def measure_axis(measure: Measure, *, log: bool = False) -> dict[str, Any]:
    if measure == "accuracy":
        return axis("Accuracy", tickformat=".3~%", hoverformat=".1%", range=[0, 1.03])
    scale = {"type": "log", "minorloglabels": "complete"} if log else {"rangemode": "tozero"}
    return axis("Loss", hoverformat=".3~g", exponentformat="power", **scale)


def training_line(run: Run, measure: Measure, **style: Any) -> Trace:
    """The batches as they were seen, smoothed."""
    values, shown = smoothed(run.curve[measure], run.total_steps // 50), spaced(run.step)
    return {"x": shown, "y": values[shown], "mode": "lines", **style}


def validation_line(run: Run, measure: Measure, **style: Any) -> Trace:
    steps = np.array([check.step for check in run.checks])
    values = np.array([getattr(check, f"validation_{measure}") for check in run.checks])
    return {"x": steps, "y": values, "mode": "lines", **style}


def learning_curve(run: Run | None, measure: Measure, previous: Run | None = None) -> Figure:
    """Training and validation, with the previous run's validation faint behind them."""
    traces = []
    if previous:
        faint = {"line": {"color": GREY, "width": 1.5, "dash": "dot"}, "opacity": 0.8}
        name = "Previous run"
        traces.append(validation_line(previous, measure, name=name, legendrank=3000, **faint))
    if run:
        solid, dots = {"color": TRAINING, "width": 2}, {"color": VALIDATION, "width": 2.5}
        traces += [
            training_line(run, measure, name="Training", line=solid),
            validation_line(
                run, measure, name="Validation", line=dots, mode="lines+markers", marker={"size": 5}
            ),
        ]
    changes, reached = (run.experiment.rate_changes, run.step) if run else ((), 0)
    return figure(
        [trace | {"uid": trace["name"].replace(" ", "-")} for trace in traces],
        xaxis=axis("Step", rangemode="tozero", hoverformat=",d"),
        yaxis=measure_axis(measure),
        showlegend=measure == "loss",
        hovermode="x unified",
        shapes=[_rate_mark(step, rate, measure) for step, rate in changes if step <= reached],
    )


def _rate_mark(step: int, rate: float, measure: Measure) -> dict[str, Any]:
    text = {
        "text": f" rate {rate:g}",
        "textposition": "end" if measure == "loss" else "start",
        "textangle": 0,
        "xanchor": "left",
        "yanchor": "top" if measure == "loss" else "bottom",
        "font": {"size": 12},
    }
    place = {"x0": step, "x1": step, "y0": 0, "y1": 1, "yref": "paper"}
    return {
        "type": "line",
        "line": {"color": GREY, "width": 1, "dash": "dash"},
        "label": text,
        **place,
    }
