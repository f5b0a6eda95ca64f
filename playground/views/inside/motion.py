"""Moving on without a click: through a replay, or along with a run that is training."""

import time

from playground.views.inside.playing import every, is_playing, stop_playing
from playground.views.inside.subject import Subject, go_to_moment

FRAME_SECONDS = 0.45
REST = 4
"""A page that follows a run rests so many times as long as it took to draw. So a heavy tab or a
crowded server skips moments, and never falls behind."""


def follow(subject: Subject, cost: float) -> None:
    """`cost` is how many seconds the page took to draw. Nothing polls while nothing moves."""
    job, due = subject.job, time.monotonic() + REST * cost

    def next_moment() -> bool:
        go_to_moment(subject, subject.now + 1)
        if subject.now + 2 >= len(subject.frames):
            stop_playing()
        return True

    def has_news() -> bool:
        assert job is not None
        has_moved = job.runs[subject.entrant] is not subject.run
        return not job.busy or (has_moved and time.monotonic() > due)

    if is_playing("time"):
        every(FRAME_SECONDS, next_moment)
    elif (
        job and not subject.run.over and (job.busy or job.runs[subject.entrant] is not subject.run)
    ):
        every(FRAME_SECONDS, has_news)
