"""A visitor's runs: a line about each, and their curves laid over each other."""

from collections.abc import Mapping
from html import escape

from core.optimizers import Optimizer
from core.run import Run
from core.stack import PRESETS
from playground.charts.curves import Measure, measure_axis, validation_line
from playground.charts.style import Figure, axis, figure, label, line_style
from playground.runs.job import Job


def job_summary(job: Job) -> str:
    run, state = job.run, "training" if job.busy else "stopped" if job.failure else "paused"
    if len(job.runs) > 1:
        result = "Finished" if job.over and not job.failure else f"{job.progress:.0%}, {state}"
        about = f"{job.kind}, {len(job.runs)} runs"
    else:
        result, about = _result(run, state), _settings(run)
    kept = "" if job.kept else " · unnamed"
    return f'<div class="summary"><b>{result}</b><span>{escape(about)}{kept}</span></div>'


def overlay(runs: Mapping[str, Run], measure: Measure) -> Figure:
    dots = {"mode": "lines+markers", "marker": {"size": 4}}  # a run may have only one check yet
    lines = [
        validation_line(run, measure, name=label(name), line=line_style(index), **dots)
        for index, (name, run) in enumerate(runs.items())
    ]
    return figure(
        lines,
        xaxis=axis("Step", rangemode="tozero", hoverformat=",d"),
        yaxis=measure_axis(measure),
        showlegend=True,
    )


def _result(run: Run, state: str) -> str:
    if run.status == "diverged":
        return f"Diverged at step {run.step:,}"
    if run.test_accuracy is not None and run.begun_from is not None:
        return f"Reads {run.test.correct} of {run.test.examples} kept-back digits"
    if run.test_accuracy is not None:
        return f"Test accuracy {run.test_accuracy:.2%}"
    if run.status == "finished":
        return f"Validation accuracy {run.validation_accuracy:.2%}"
    return f"Step {run.step:,} of {run.total_steps:,}, {state}"


def _settings(run: Run) -> str:
    if run.begun_from is not None:
        return f"fine-tuned from “{run.begun_from}”"
    experiment = run.experiment
    facts = [
        experiment.layers if experiment.layers in PRESETS else "own layers",
        f"{Optimizer.parse(experiment.optimizer).title} {experiment.rate:g}",
        f"{run.total_steps:,} steps",
    ]
    if experiment.init != "he":
        facts.append(f"init {experiment.init}")
    if experiment.dropout:
        facts.append(f"dropout {experiment.dropout:g}")
    if run.source.name != "MNIST":
        facts.append(run.source.name)
    return " · ".join(facts)
