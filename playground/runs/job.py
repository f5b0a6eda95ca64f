"""A job is what one click starts: a single run, a race or a lesson. All are lists of runs."""

import math
import threading
import time
import uuid
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from core.data.dataset import Dataset
from core.run import Run

ROUNDS = 50
"""Runs that advance together are never more than two fiftieths of their length apart."""

TICK = 0.25
"""A paced job is allowed further steps this often, in seconds."""


@dataclass(frozen=True, eq=False)
class Slice:
    """A worker's task: train `run` until a step, or until its time is up."""

    job: Job
    index: int
    run: Run
    until: float


class Job:
    """Pages read `runs`, which are read-only snapshots, and steer with the methods."""

    def __init__(
        self,
        runs: Sequence[Run],
        data: Dataset | None,
        changed: threading.Condition,
        *,
        kind: str,
        name: str,
        names: Sequence[str] = (),
        plan: Any = None,
        together: bool = True,
    ) -> None:
        self.id = uuid.uuid4().hex
        self.runs = tuple(runs)
        self.data = data
        """None for an opened run whose data isn't here. It can be looked at, but not trained."""
        self.kind, self.name = kind, name
        self.names = tuple(names) or (name,) * len(runs)
        self.plan = plan
        """Whatever the page that started it wants to remember about it."""
        self.kept = False
        """Kept jobs never make way for newer ones."""
        self.began_here = False
        """Whether this server has done all of its training."""
        self.paused = False
        self.failure: str | None = None
        self.pace: float | None = None
        """About how many seconds it takes at the least. None is full speed."""
        self._changed, self._together = changed, together
        self._origin = time.monotonic()
        self._in_flight: dict[int, Slice] = {}
        self._step_to = [0] * len(runs)

    @property
    def run(self) -> Run:
        """The first run, or the only one."""
        return self.runs[0]

    @property
    def over(self) -> bool:
        return self.failure is not None or all(run.over for run in self.runs)

    @property
    def busy(self) -> bool:
        """Whether anything will change without another click, so that a page has to poll."""
        if self.over or not self.paused:
            return not self.over
        return any(
            not run.over and (run.step < goal or goal >= run.total_steps)
            for run, goal in zip(self.runs, self._step_to, strict=True)
        )

    @property
    def progress(self) -> float:
        return sum(1 if run.over else _share(run) for run in self.runs) / len(self.runs)

    def pause(self) -> None:
        with self._steering():
            self.paused, self._step_to = True, [0] * len(self.runs)
            self._in_flight.clear()  # what workers are doing now is dropped, so it stops at once

    def resume(self) -> None:
        with self._steering():
            self.paused = False

    def step(self, count: int = 1) -> None:
        """Pause, but take `count` more steps first."""
        with self._steering():
            if not self.paused:
                self.pause()
            goals = zip(self.runs, self._step_to, strict=True)
            self._step_to = [max(run.step, goal) + count for run, goal in goals]

    def fail(self, reason: str) -> None:
        """End the job where it is. Its runs can still be looked at."""
        with self._steering():
            if not self.over:
                self.pause()
                self.failure = reason

    def set_pace(self, seconds: float | None) -> None:
        with self._steering():
            self.pace = seconds

    def set_rate(self, rate: float) -> None:
        with self._steering():
            self.runs = tuple(run if run.over else run.with_rate(rate) for run in self.runs)
            self._in_flight.clear()

    @contextmanager
    def _steering(self) -> Iterator[None]:
        with self._changed:
            yield
            self._origin = time.monotonic() - (self.pace or 0) * math.sqrt(self._slowest())
            self._changed.notify_all()

    # The rest is for the scheduler, which holds the lock.

    def next_slice(self) -> Slice | None:
        """What a worker could do for this job now, without claiming it."""
        if self.failure or self.data is None:
            return None
        waiting = [i for i, run in enumerate(self.runs) if not (run.over or i in self._in_flight)]
        if self._together:
            waiting.sort(key=lambda i: _share(self.runs[i]))
        allowed = self._allowed_share()
        for index in waiting:
            run = self.runs[index]
            until = self._step_to[index] if self.paused else math.ceil(allowed * run.total_steps)
            if run.step < until or until >= run.total_steps:
                return Slice(self, index, run, until)
        return None

    def claim(self, piece: Slice) -> None:
        self._in_flight[piece.index] = piece

    def deliver(self, piece: Slice, result: Run | None) -> None:
        """Take in what a worker made of `without_past(piece.run)`, unless that is out of date."""
        if self._in_flight.get(piece.index) is not piece:
            return
        del self._in_flight[piece.index]
        if result is not None:
            curve = np.concatenate([piece.run.curve, result.curve])
            history = piece.run.history + result.history
            runs = list(self.runs)
            runs[piece.index] = replace(result, curve=curve, history=history).within_budget()
            self.runs = tuple(runs)

    def _slowest(self) -> float:
        return min((_share(run) for run in self.runs if not run.over), default=1)

    def _allowed_share(self) -> float:
        allowed = 1.0
        if self.pace:
            # Slow at first and faster later, since most of the learning happens at the start.
            ticks = (time.monotonic() - self._origin) // TICK + 1
            allowed = min(allowed, (ticks * TICK / self.pace) ** 2)
        if self._together and len(self.runs) > 1:
            allowed = min(allowed, (math.floor(self._slowest() * ROUNDS) + 2) / ROUNDS)
        return allowed


def without_past(run: Run) -> Run:
    """A worker needs no curve or history to go on, so they needn't travel."""
    return replace(run, curve=run.curve[:0], history=())


def _share(run: Run) -> float:
    return run.step / run.total_steps
