"""Which network the page looks into, and at which moment of its training."""

from dataclasses import dataclass
from functools import cached_property

import streamlit as st

from core.arrays import Array
from core.data.dataset import Dataset
from core.inside.replay import moments
from core.model import Model
from core.network import Network
from core.run import Frame, Run
from core.shipped import load_shipped
from core.stack import PRESETS
from playground.runs.job import Job
from playground.server import lab
from playground.views.inside.playing import play_button, stop_playing
from playground.widgets.current import current_job
from playground.widgets.drawing import current_image
from playground.widgets.problems import plain
from playground.widgets.session import bound, note, remember, visitor

SHIPPED = "shipped"
LATEST = -1
"""In place of a step: the newest moment, which moves on while the run trains."""


@dataclass(frozen=True, eq=False)
class Subject:
    key: str
    """The same for as long as the run is, and never shared by two runs."""
    job: Job | None
    entrant: int
    run: Run
    data: Dataset | None
    frames: tuple[Frame, ...]
    now: int
    """The position in `frames` that is on show."""

    @property
    def steps(self) -> list[int]:
        return [frame.step for frame in self.frames]

    @property
    def frame(self) -> Frame:
        return self.frames[self.now]

    @cached_property
    def model(self) -> Model:
        return self.run.model_at(self.frame)

    @property
    def network(self) -> Network:
        return self.model.network

    @property
    def examples(self) -> Dataset:
        """Where a digit to look at comes from."""
        return self.data or lab().mnist

    @property
    def image(self) -> Array:
        return current_image(self.examples)

    @property
    def who(self) -> str:
        return f"your run at step {self.frame.step:,}" if self.job else "the shipped model"

    @property
    def why_no_replay(self) -> str:
        """For a subject with a single frame."""
        if not self.run.step and not self.run.over:
            return "This run hasn't taken a step yet."
        if self.run.history and self.run.status == "diverged":
            return "Only its starting weights are kept."
        if self.job and self.job.kind == "race":
            return "Only its last weights are kept. A race's first seed can be replayed."
        return "Only its last weights are kept. A run that you train can be replayed."


def choose_subject() -> Subject:
    """The top row: the network, and the time slider."""
    entries = _entries()
    key = _chosen(entries)
    name, job, entrant = entries[key]
    run = job.runs[entrant] if job else load_shipped()
    data = (job.data or lab().data_of(visitor(), run)) if job else lab().mnist
    frames = moments(run)
    steps = [frame.step for frame in frames]
    wanted = note("inside_step", LATEST)
    now = len(steps) - 1 if wanted == LATEST else sum(step <= wanted for step in steps[1:])
    subject = Subject(key, job, entrant, run, data, frames, now)

    with st.container(horizontal=True, vertical_alignment="center", key="inside_top"):
        st.selectbox(
            "Network",
            list(entries),
            format_func=lambda option: entries[option][0],
            help="The shipped model, or any of your runs, even one that is still training.",
            width=280,
            **bound("inside_network", key, _choose),
        )
        if len(frames) > 1:
            _time_slider(subject)
        else:
            st.caption(subject.why_no_replay)
    if job and job.failure:
        st.error(plain(f"{name}: {job.failure}"))
    elif run.status == "diverged":
        shown = "its moments before that" if run.history else "the weights that it ended with"
        st.warning(f"This run diverged at step {run.step:,}. These are {shown}.")
    return subject


def go_to_moment(subject: Subject, position: int) -> None:
    is_last = position >= len(subject.frames) - 1
    remember("inside_step", LATEST if is_last else subject.steps[position])


def _time_slider(subject: Subject) -> None:
    steps, is_busy = subject.steps, subject.job and subject.job.busy and not subject.run.over

    def rewind() -> None:
        if subject.now == len(steps) - 1:
            go_to_moment(subject, 0)

    def drag(step: int) -> None:
        stop_playing()
        remember("inside_step", step)

    play_button("time", "Replay", "Play the run back, on whichever tab is open.", rewind)
    options = [*steps[:-1], LATEST]
    last = "now" if is_busy else f"{steps[-1]:,}"
    st.select_slider(
        "Step",
        options,
        format_func=lambda step: last if step == LATEST else f"{step:,}",
        help="Go back in time: every tab shows the network as it was after so many steps.",
        # The browser holds the value by its label, and would fall to step 0 when that changes.
        **bound(f"inside_time_{last}", options[subject.now], drag),
    )


def _entries() -> dict[str, tuple[str, Job | None, int]]:
    """By key: a name that no other has, the job, and the run's place in it. Newest first."""
    entries: dict[str, tuple[str, Job | None, int]] = {}
    taken = set()
    for job in reversed(visitor().jobs):
        for entrant, run in enumerate(job.runs):
            preset = run.experiment.layers if run.experiment.layers in PRESETS else "own layers"
            name = f"{job.name} · {job.names[entrant] if len(job.runs) > 1 else preset}"
            name += f" ({len(entries) + 1})" if name in taken else ""
            taken.add(name)
            entries[f"{job.id}:{entrant}"] = name, job, entrant
    return entries | {SHIPPED: ("The shipped model", None, 0)}


def _chosen(entries: dict[str, tuple[str, Job | None, int]]) -> str:
    """A choice holds until the Playground has another run, which then takes its place."""
    if sent := visitor().notes.pop("inside_job", None):
        _choose(f"{sent}:0")
    key, playground = note("inside_choice", ("", ""))
    if key not in entries or playground != _playground_key():
        _choose(key := _playground_key())
    return key


def _choose(key: str) -> None:
    stop_playing()
    visitor().notes.update(inside_choice=(key, _playground_key()), inside_step=LATEST)


def _playground_key() -> str:
    return f"{job.id}:0" if (job := current_job()) else SHIPPED
