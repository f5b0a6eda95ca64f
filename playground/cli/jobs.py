"""Training many runs from the command line, on the same workers that the page uses."""

from collections.abc import Sequence

from core.data.dataset import Dataset
from core.errors import InputError
from core.experiment import Experiment
from core.run import Run
from playground.cli.base import progress_bar
lazy from playground.runs.lab import Lab


def train_all(
    experiments: Sequence[Experiment],
    data: Dataset | None = None,
    *,
    workers: int | None = None,
    quiet: bool = False,
) -> tuple[Run, ...]:
    with (
        Lab(workers=workers) as lab,
        lab.connection("") as user,
        progress_bar(hidden=quiet) as show,
    ):
        job = lab.start(user, experiments, data, together=False)
        for _ in lab.watch(job):
            show(job.progress, f"{sum(run.over for run in job.runs)} of {len(job.runs)} runs")
    if job.failure:
        raise InputError(job.failure)
    return job.runs
