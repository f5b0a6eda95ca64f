"""What the Playground page has in hand. Other pages use this to send something there."""

from core.data.dataset import Dataset
from core.experiment import Experiment
from core.run import Run
from playground.runs.job import Job
from playground.server import lab
from playground.widgets.live import pace
from playground.widgets.session import note, remember, visitor

_DEFAULTS = Experiment()


def current_settings() -> Experiment:
    return note("settings", _DEFAULTS)


def use_settings(experiment: Experiment) -> None:
    """Raises InputError for settings past this visitor's limits."""
    lab().check([experiment], lab().data(visitor()))
    remember("settings", experiment)


def follows(run: Run, settings: Experiment) -> bool:
    """Whether these are the run's settings, counting a rate that it has taken up on the way."""
    own = run.experiment
    rates = own.rate, *(rate for _, rate in own.rate_changes[-1:])
    alike = settings.changed(lr=own.lr, rate_changes=own.rate_changes) == own
    return alike and settings.rate in rates


def current_job() -> Job | None:
    return visitor().job(note("job", None))


def previous_job() -> Job | None:
    """The run before the one on show, to compare with."""
    runs, current = visitor().of_kind("run"), current_job()
    earlier = runs[: runs.index(current)] if current in runs else runs
    return next((job for job in reversed(earlier) if len(job.run.checks) > 1), None)


def show_job(job: Job | None) -> None:
    """Put a single run on the Playground page, with its settings. None clears the page."""
    remember("job", job and job.id)
    if job:
        remember("settings", job.run.experiment)


def train(experiment: Experiment | None = None, data: Dataset | None = None) -> Job:
    """Start a run on the Playground page, on the visitor's chosen data unless told otherwise."""
    job = lab().start(visitor(), [experiment or current_settings()], data, pace=pace())
    show_job(job)
    return job
