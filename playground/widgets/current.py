"""What the Playground page has in hand. Other pages use this to send something there."""

from core.data.dataset import Dataset
from core.experiment import Experiment
from core.layers import Dense
from core.run import Run
from core.stack import parse_stack, stack_text
from playground.runs.job import Job
from playground.server import lab
from playground.widgets.live import pace
from playground.widgets.session import note, remember, visitor

_DEFAULTS = Experiment()
_ANY_CLASSES = Dense(units=10)


def current_settings() -> Experiment:
    """A last layer that was sized for other data becomes `dense 10`, which suits any."""
    settings = note("settings", _DEFAULTS)
    *hidden, last = parse_stack(settings.layers)
    if last in (_ANY_CLASSES, Dense(units=len(lab().data(visitor()).class_names))):
        return settings
    return settings.changed(layers=stack_text([*hidden, _ANY_CLASSES]))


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
    """The run before the one on show, to compare with. It has learned from the same data."""
    runs, current = visitor().of_kind("run"), current_job()
    earlier = runs[: runs.index(current)] if current in runs else runs
    data = current.run.source if current else lab().data(visitor())
    alike = (job for job in reversed(earlier) if job.run.source.fingerprint == data.fingerprint)
    return next((job for job in alike if len(job.run.checks) > 1), None)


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
