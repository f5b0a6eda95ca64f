"""Moving on without a click: through a replay, or along with a run that is training."""

import time

from playground.server import lab
from playground.views.inside.playing import every, is_playing, stop_playing
from playground.views.inside.subject import Subject, go_to_moment
from playground.widgets.session import visitor

FRAME_SECONDS = 0.45


def keep_moving(subject: Subject, cost: float) -> None:
    """`cost` is the CPU seconds that the page took to draw. Nothing polls while nothing moves."""
    # Resting this long, all viewers together use under half a core. So a heavy tab or a crowded
    # server skips moments, and never falls behind.
    viewers = sum(other.connections for other in lab().visitors)
    job, due = subject.job, time.monotonic() + (3 + 2 * viewers) * cost

    def next_moment() -> bool:
        go_to_moment(subject, subject.now + 1)
        if subject.now + 2 >= len(subject.frames):
            stop_playing()
        return True

    def has_news() -> bool:
        assert job is not None
        has_moved = job.runs[subject.entrant] is not subject.run
        has_ended = not job.busy or job not in visitor().jobs
        return has_ended or (has_moved and time.monotonic() > due)

    if is_playing("time"):
        every(FRAME_SECONDS, next_moment)
    elif (
        job and not subject.run.over and (job.busy or job.runs[subject.entrant] is not subject.run)
    ):
        every(FRAME_SECONDS, has_news)
