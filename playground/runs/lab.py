"""The lab holds what all visitors share: the workers, the data and the memory."""

import itertools
import os
import threading
import time
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import replace
from typing import Any, Self
from weakref import WeakKeyDictionary

from core.arrays import SIDE
from core.data.dataset import Dataset
from core.data.mnist import load_mnist
from core.data.split import split
from core.errors import InputError
from core.experiment import Experiment
from core.run import Run
from core.training import begin
from playground.runs.allowance import ALONE, MB, Allowance
from playground.runs.job import Job
from playground.runs.scheduler import Scheduler
from playground.runs.shelf import Shelf
from playground.runs.visitor import Visitor
lazy from core.data.sources import limits, read_upload

MAX_WORKERS = 8
CHECK_BATCH = 100
"""A check can't be interrupted, and takes as long as five steps with batches of this size."""


class Lab:
    def __init__(self, allowance: Allowance = ALONE, workers: int | None = None) -> None:
        self.allowance = allowance
        self._changed = threading.Condition()
        self._reading = threading.Lock()
        self._visitors: dict[str, Visitor] = {}
        self._numbers = itertools.count(1)
        self._bytes: WeakKeyDictionary[Job, int] = WeakKeyDictionary()
        self._shelf = Shelf()
        workers = workers or min(os.cpu_count() or 1, MAX_WORKERS)
        self.scheduler = Scheduler(workers, self._shelf, self._changed, self._visitors.values)
        # Unpacked in the background, and past the cache, so that only the shelf's copy stays.
        self._mnist = ThreadPoolExecutor(1).submit(
            lambda: self._shelf.put(load_mnist.__wrapped__())
        )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.scheduler.close()
        self._mnist.result()
        self._shelf.close()

    @property
    def mnist(self) -> Dataset:
        return self._mnist.result()

    @property
    def visitors(self) -> list[Visitor]:
        with self._changed:
            return list(self._visitors.values())

    def visitor(self, token: str) -> Visitor:
        with self._changed:
            if token not in self._visitors:
                if len(self._visitors) >= self.allowance.visitors:
                    self._forget_one()
                self._visitors[token] = Visitor(next(self._numbers), self.allowance.grace_seconds)
            return self._visitors[token]

    @contextmanager
    def connection(self, token: str) -> Iterator[Visitor]:
        """A visitor's runs train while a tab of theirs is open, and for a grace period after."""
        with self._changed:
            visitor = self.visitor(token)
            visitor.connections += 1
            self._changed.notify_all()
        try:
            yield visitor
        finally:
            with self._changed:
                visitor.connections -= 1
                visitor.left_at = time.monotonic()

    def data(self, visitor: Visitor) -> Dataset:
        """What the visitor's new runs learn from."""
        return self.mnist if visitor.chosen_data is None else visitor.chosen_data

    def data_of(self, visitor: Visitor, run: Run) -> Dataset | None:
        """The data that a run learned from, if it is here."""
        known = [self.mnist, *visitor.datasets, *(job.data for job in visitor.jobs)]
        return next((d for d in known if d and d.fingerprint == run.source.fingerprint), None)

    def read_data(self, visitor: Visitor, files: Mapping[str, bytes]) -> Dataset:
        """Add an upload. One is read at a time, since reading takes several times its size."""
        with self._reading, limits.reduced_to(self.allowance.upload_share):
            return self.add_data(visitor, read_upload(files))

    def add_data(self, visitor: Visitor, data: Dataset) -> Dataset:
        """Keep a data set for a visitor. Returns it at 28×28, shared with the workers."""
        limit, allowed = self.allowance.datasets, self.allowance.dataset_bytes // SIDE**2
        if len(visitor.datasets) >= limit:
            raise InputError(f"You have {limit} data sets, which is the limit. Remove one first.")
        if sum(map(len, (*visitor.datasets, data))) > allowed:
            raise InputError(f"Your data sets may hold {allowed:,} examples in all.")
        room = len(self.mnist) + self.allowance.total_dataset_bytes // SIDE**2
        if len(data) > (left := room - self._shelf.examples()):
            raise InputError(
                f"The server has room for {max(left, 0):,} more examples, and this has "
                f"{len(data):,}. Use a part of it, or remove a data set and the runs on it."
            )
        visitor.datasets += (data := self._shelf.put(data),)
        return data

    def start(
        self,
        visitor: Visitor,
        entries: Sequence[Experiment | Run],
        data: Dataset | None = None,
        *,
        kind: str = "run",
        name: str = "",
        names: Sequence[str] = (),
        plan: Any = None,
        pace: float | None = None,
        paused: bool = False,
        together: bool = True,
    ) -> Job:
        """Start new experiments, or go on with runs. An earlier job of the same kind is paused.

        `data` defaults to the visitor's choice for experiments, and to its own data for a run.
        With `together=False` the runs finish one after another, which is faster for many.
        """
        if data is None:
            first = entries[0]
            data = self.data_of(visitor, first) if isinstance(first, Run) else self.data(visitor)
        needed = self.check(entries, data)
        data = None if data is None else self._shelf.put(data)
        budget = self.allowance.history_bytes(len(entries))
        runs = []
        for entry in entries:
            if isinstance(entry, Experiment):
                assert data is not None
                entry = replace(begin(entry, data), history_bytes=budget)
            runs.append(entry)

        with self._changed:
            self._make_room(visitor, needed)
            for earlier in visitor.of_kind(kind):
                earlier.pause()
            visitor.started += 1
            name = name or f"{kind.capitalize()} {visitor.started}"
            job = Job(
                runs, data, self._changed, kind=kind, name=name, names=names, plan=plan,
                together=together,
            )  # fmt: skip
            job.paused = paused or data is None
            job.began_here = all(isinstance(entry, Experiment) for entry in entries)
            self._bytes[job] = needed
            visitor.jobs += (job,)
            job.set_pace(pace)
        return job

    def delete(self, visitor: Visitor, job: Job) -> None:
        with self._changed:
            job.pause()  # a page that still shows it would poll for ever
            visitor.jobs = tuple(other for other in visitor.jobs if other is not job)

    def watch(self, job: Job) -> Iterator[Job]:
        """Yield whenever the job may have changed, until it rests. Not for use in a page."""
        while job.busy:
            yield job
            with self._changed:
                self._changed.wait_for(lambda: not job.busy, timeout=0.1)
        yield job

    def check(self, entries: Sequence[Experiment | Run], data: Dataset | None) -> int:
        """Refuse what is past the limits, from the settings alone. Returns the bytes needed."""
        allowance = self.allowance
        if len(entries) > allowance.runs_in_a_job:
            raise InputError(
                f"That makes {len(entries)} runs at once, and the limit is "
                f"{allowance.runs_in_a_job}."
            )
        plans = []
        for entry in entries:
            if isinstance(entry, Run):
                plans.append(
                    (entry.experiment, len(entry.source.class_names), entry.source.train_count)
                )
            else:
                assert data is not None
                train_count = len(split(data, entry.train_size).train)
                plans.append((entry, len(data.class_names), train_count))
        for experiment, classes, train_count in plans:
            architecture = experiment.architecture(classes)
            if 6 * architecture.multiplications * CHECK_BATCH > allowance.run.step_gigaflops * 1e9:
                raise InputError("This network is too slow to score here. Use smaller layers.")
            steps = experiment.total_steps(train_count)
            allowance.run.check(architecture, experiment.batch_size, steps)
        needed = allowance.bytes_needed(plans)
        if needed > allowance.visitor_bytes:
            raise InputError(
                f"These runs need {needed // MB:,} MB, and the limit is "
                f"{allowance.visitor_bytes // MB:,}. Use fewer runs or smaller networks."
            )
        return needed

    def _make_room(self, visitor: Visitor, needed: int) -> None:
        """Drop old jobs that aren't kept. If that can't make enough room, drop nothing."""
        allowance = self.allowance
        left = {v: list(v.jobs) for v in self._visitors.values()}

        def held(owner: Visitor) -> int:
            return sum(self._bytes[job] for job in left[owner])

        def spare(owner: Visitor) -> list[Job]:
            return [job for job in left[owner] if not job.kept]

        def old(owner: Visitor) -> list[Job]:
            """The latest job of each kind is on its owner's screen."""
            return [job for job in spare(owner) if job is not owner.latest(job.kind)]

        while (
            len(left[visitor]) >= allowance.jobs or held(visitor) + needed > allowance.visitor_bytes
        ):
            if not spare(visitor):
                raise InputError("Your named runs fill your share. Save and delete some first.")
            left[visitor].remove((old(visitor) or spare(visitor))[0])
        while sum(map(held, left)) + needed > allowance.total_bytes:
            if owners := [owner for owner in left if old(owner)]:
                loser = max(owners, key=held)
            elif owners := [v for v in left if spare(v) and (v is visitor or not v.present)]:
                loser = min(owners, key=lambda owner: (owner is visitor, owner.left_at))
            else:
                raise InputError("The server's memory is full. Try a smaller network.")
            left[loser].remove((old(loser) or spare(loser))[0])
        for owner, jobs in left.items():
            for job in set(owner.jobs) - set(jobs):
                self.delete(owner, job)

    def _forget_one(self) -> None:
        """Make way for a new visitor: drop an absent one, with no runs if possible."""
        absent = [token for token, visitor in self._visitors.items() if not visitor.connections]
        if not absent:
            raise InputError(f"The server is full, with {len(self._visitors)} visitors.")
        visitors = self._visitors
        del visitors[min(absent, key=lambda t: (bool(visitors[t].jobs), visitors[t].left_at))]
