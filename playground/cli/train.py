"""`digit-playground train`"""

import os
import shlex
from pathlib import Path
from typing import Annotated, Any

import typer

from core.diagnosis import Diagnosis, diagnose
from core.errors import InputError
from core.experiment import Experiment
from core.run import Run
from core.runfile import load_named_run, save_run
from core.training import begin
from core.training import train as snapshots
from playground.cli.base import (
    Data,
    Json,
    Threads,
    app,
    check_writable,
    load_data,
    print_json,
    progress_bar,
    with_settings,
)


@app.command()
@with_settings
def train(
    settings: dict[str, Any],
    data: Data = None,
    threads: Threads = None,
    save: Annotated[Path | None, typer.Option(help="Save the run, also after Ctrl-C.")] = None,
    resume: Annotated[
        Path | None, typer.Option(help="Go on with a saved run; --steps adds so many more.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Train one network, and score it on the test set."""
    check_writable(save, data)
    start, name = _reopen(resume, settings) if resume else (Experiment(**settings), "")
    dataset = load_data(data)
    run = begin(start, dataset) if isinstance(start, Experiment) else start
    try:
        with progress_bar(hidden=as_json) as show:
            for snapshot in snapshots(run, dataset, threads=threads or min(os.cpu_count() or 1, 4)):
                run = snapshot
                about = f"step {run.step:,}, validation {run.validation_accuracy or 0:.1%}"
                show(run.step / run.total_steps, about)
    except KeyboardInterrupt:
        if save:
            save_run(run, save, name)
            flags = shlex.join(["--resume", str(save), *(["--data", str(data)] if data else [])])
            typer.echo(f"Saved at step {run.step:,}. Go on with {flags}", err=True)
        raise
    if save:
        save_run(run, save, name)
    _report(run, diagnose(run, dataset), as_json)


def _reopen(path: Path, settings: dict[str, Any]) -> tuple[Run, str]:
    if set(settings) - {"steps"}:
        raise InputError("A resumed run keeps its own settings. Only --steps can be given.")
    (run, name), more = load_named_run(path), Experiment(**settings).steps
    return run.extended(more) if more else run, name


def _report(run: Run, found: Diagnosis | None, as_json: bool) -> None:
    if as_json:
        print_json(
            {
                "status": run.status,
                "test_accuracy": run.test_accuracy,
                "validation_accuracy": run.validation_accuracy,
                "final_loss": run.final_loss,
                "steps": run.step,
                "train_seconds": run.train_seconds,
                "parameters": run.architecture.parameter_count,
                "diagnosis": found and found.as_record(),
            }
        )
    elif run.status != "diverged":
        print(f"{run.step:,} steps in {run.train_seconds:.1f} s, final loss {run.final_loss:.4f}")
        print(f"Validation accuracy {run.validation_accuracy:.2%}")
        if run.test_accuracy is not None:
            print(f"Test accuracy {run.test_accuracy:.2%}")
    if found and not as_json:
        print(found)
