"""Shares the workers among visitors, in short slices of time.

The next slice goes to whoever has had the least time so far. So nobody waits behind a long run,
and a race of eight gets the same share as a single run.
"""

import threading
import time
from collections.abc import Callable, Iterable
from weakref import WeakKeyDictionary

from playground.runs.job import TICK, Job, Slice, without_past
from playground.runs.shelf import Shelf
from playground.runs.visitor import Visitor
from playground.runs.worker import Worker, WorkerLost

LONGEST_SLICE, SHORTEST_SLICE = 0.3, 0.02
ROUND_SECONDS = 0.3
"""Slices shrink so that everybody who is waiting gets one in about this time."""

TRIES = 3


class Scheduler:
    def __init__(
        self,
        workers: int,
        shelf: Shelf,
        changed: threading.Condition,
        visitors: Callable[[], Iterable[Visitor]],
    ) -> None:
        self._shelf, self._changed, self._visitors = shelf, changed, visitors
        self._closed = False
        self.working = 0
        self._clock = 0.0
        """The slices used by the visitor served last. Newcomers start from here, not from zero.

        It counts slices, and not seconds, so that a long one on an idle machine is no debt.
        """
        self._used: WeakKeyDictionary[Visitor | Job, float] = WeakKeyDictionary()
        self._losses: WeakKeyDictionary[Job, int] = WeakKeyDictionary()
        self.workers = [Worker(shelf.path) for _ in range(workers)]
        self._threads = [
            threading.Thread(target=self._drive, args=(seat,), daemon=True)
            for seat in range(workers)
        ]
        for thread in self._threads:
            thread.start()

    def close(self) -> None:
        with self._changed:
            self._closed = True
            self._changed.notify_all()
        for worker in self.workers:
            worker.close()
        for thread in self._threads:
            thread.join()

    def _drive(self, seat: int) -> None:
        while self._work_once(seat):
            pass

    def _work_once(self, seat: int) -> bool:
        with self._changed:
            if self._closed:
                return False
            if not (offers := self._offers()):
                paced = any(job.busy for v in self._visitors() if v.present for job in v.jobs)
                self._changed.wait(TICK / 4 if paced else None)
                return True
            visitor, piece = min(offers, key=self._priority)
            seconds = ROUND_SECONDS * len(self.workers) / len(offers)
            seconds = min(max(seconds, SHORTEST_SLICE), LONGEST_SLICE)
            piece.job.claim(piece)
            alone = not self.working and not self._offers()
            self.working += 1
            self._clock = max(self._clock, self._used.get(visitor, 0))
            self._used[visitor] = self._clock + 1  # in advance, for the other seats to see
            self._used[piece.job] = time.monotonic()

        assert piece.job.data is not None
        result, spent = None, seconds
        try:
            result, spent = self.workers[seat].advance(
                without_past(piece.run),
                self._shelf.ticket(piece.job.data),
                piece.until,
                seconds,
                threads=len(self.workers) if alone else 1,
            )
        except WorkerLost:
            self._replace(seat, piece.job)

        with self._changed:
            self.working -= 1
            self._used[visitor] += spent / seconds - 1
            if result is not None:
                self._losses.pop(piece.job, None)
            piece.job.deliver(piece, result)
            self._changed.notify_all()
        return True

    def _offers(self) -> list[tuple[Visitor, Slice]]:
        return [
            (visitor, piece)
            for visitor in self._visitors()
            if visitor.present
            for job in visitor.jobs
            if (piece := job.next_slice())
        ]

    def _priority(self, offer: tuple[Visitor, Slice]) -> tuple[float, float]:
        """The visitor who has had least, and of their jobs the one that has waited longest."""
        return max(self._used.get(offer[0], 0), self._clock), self._used.get(offer[1].job, 0)

    def _replace(self, seat: int, job: Job) -> None:
        """The run goes on from its last snapshot, unless it keeps bringing workers down."""
        with self._changed:
            if self._closed:
                return
            self.workers[seat].close()
            self.workers[seat] = Worker(self._shelf.path)
            self._losses[job] = self._losses.get(job, 0) + 1
            if self._losses[job] >= TRIES + len(self.workers):
                del self._losses[job]
                job.fail("Training failed: its worker kept stopping. Is memory short?")
