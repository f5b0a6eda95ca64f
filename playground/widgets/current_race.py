"""What the Race page has in hand. Other pages use this to send a race there."""

from dataclasses import replace

from core.data.dataset import Dataset
from core.history import frame_budget
from core.race.race import DEFAULT_RACE, Race
from core.run import Run
from core.training import begin
from playground.runs.job import Job
from playground.server import lab
from playground.widgets.live import pace
from playground.widgets.session import note, remember, visitor


def current_race() -> Race:
    return note("race", DEFAULT_RACE)


def change_race(race: Race) -> None:
    """Raises InputError for a race past this visitor's limits."""
    lab().check(race.experiments(), lab().data(visitor()))
    remember("race", race)


def use_race(race: Race) -> None:
    """Make `race` the Race page's settings, ready to start. Raises InputError past the limits."""
    change_race(race)
    remember("race_tab", "race")
    show_race_job(None)


def race_job() -> Job | None:
    """The job on show. Its `plan` is its `Race`."""
    job = visitor().job(note("race_job", None))
    if job is None or not isinstance(job.plan, Race):
        return None
    if note("race_job_seen", None) != job.id:  # just started, or sent here from another page
        visitor().notes.update(race=job.plan, race_job_seen=job.id, race_tab="race")
    return job


def show_race_job(job: Job | None) -> None:
    visitor().notes.update(race_job=job and job.id, race_job_seen=None)


def start_race(race: Race | None = None) -> Job:
    race, data = race or current_race(), lab().data(visitor())
    change_race(race)
    runs = _begun(race, data)
    job = lab().start(
        visitor(), runs, data, kind="race", names=race.run_names, plan=race, pace=pace()
    )
    show_race_job(job)
    return job


def _begun(race: Race, data: Dataset) -> list[Run]:
    """Only the first seed's paths are drawn, so its runs get all the room there is for history."""
    runs, count = [begin(each, data) for each in race.experiments()], len(race.values)
    share = lab().allowance.history_bytes(len(runs))
    room = [race.seeds * frame_budget(r.values.nbytes, share) * r.values.nbytes for r in runs]
    first = [replace(runs[i], history_bytes=room[i]) for i in range(count)]
    return first + [replace(run, history=(), history_bytes=0) for run in runs[count:]]
