"""One entrant's runs, one for each seed, and what they add up to."""

import math
from dataclasses import dataclass
from statistics import fmean, median_low
from typing import NamedTuple

import numpy as np

from core.arrays import Array, Indices
from core.race.measures import Measure
from core.run import Run


class Arrival(NamedTuple):
    """When the median seed first reached a target, and how many of the seeds did."""

    steps: int
    seconds: float
    seeds: int


@dataclass(frozen=True, eq=False)
class Entrant:
    name: str
    runs: tuple[Run, ...]

    @property
    def diverged(self) -> int:
        """On how many seeds."""
        return sum(run.status == "diverged" for run in self.runs)

    @property
    def is_out(self) -> bool:
        return self.diverged > len(self.runs) / 2

    @property
    def first_loss(self) -> float | None:
        """The loss of the first batch, before any learning, as a mean over the seeds."""
        losses = [float(run.curve["loss"][0]) for run in self.runs if run.step]
        return fmean(losses) if losses else None

    @property
    def seconds(self) -> float:
        return fmean(run.train_seconds for run in self.runs)

    def scores(self, measure: Measure) -> list[float]:
        """Of the seeds that have one."""
        return [score for run in self.runs if (score := measure.latest(run)) is not None]

    def mean(self, measure: Measure) -> float | None:
        return fmean(scores) if (scores := self.scores(measure)) else None

    def arrival(self, measure: Measure, target: float) -> Arrival | None:
        """None unless at least half of the seeds have reached the target."""
        steps, seconds = [], []
        for run in self.runs:
            at, values = measure.curve(run)
            if len(reached := at[values <= target if measure.is_loss else values >= target]):
                steps.append(int(reached[0]))
                seconds.append(float(clock(run, reached[:1])[0]))
        never = [math.inf] * (len(self.runs) - len(steps))
        if len(never) > len(steps):
            return None
        return Arrival(int(median_low([*steps, *never])), median_low(seconds + never), len(steps))


def clock(run: Run, steps: Indices) -> Array:
    """The run's own compute time after so many steps.

    Every step does the same work, so each counts as the median one. That leaves out the moments
    in which the system gave the core to another program, which would otherwise decide close races.
    """
    return steps * (float(np.median(run.curve["seconds"])) if run.step else 0.0)
