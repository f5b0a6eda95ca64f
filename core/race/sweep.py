"""Trying each entrant at many learning rates, so that none loses for a badly chosen one."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from core.errors import InputError
from core.experiment import Experiment
from core.race.race import MAX_SEEDS, Race, as_value, on_seed
from core.run import Run

RATES = 7
LADDER = tuple(float(f"{digit}e{power}") for power in range(-9, 3) for digit in (1, 3))


class Response(NamedTuple):
    """How one entrant did at each rate, from the lowest to the highest."""

    name: str
    scores: dict[float, float]
    """Of the runs that have finished."""
    diverged: list[float]
    best: float | None
    at_edge: bool
    """The best rate is the lowest or highest tried, so a better one may lie beyond."""


@dataclass(frozen=True)
class Sweep:
    race: Race

    def __post_init__(self) -> None:
        if self.race.setting == "lr":
            raise InputError("These entrants are learning rates already. Vary another setting.")

    def experiments(self) -> list[Experiment]:
        """Every entrant at its lowest rate, then at the next, and so on.

        The seed is one that the race doesn't use. A rate picked for its luck on a seed would
        otherwise bring that luck into the race.
        """
        return [
            on_seed(entry, MAX_SEEDS).changed(
                lr=rates_around(entry.rate)[rung], checks=1, score_test=False
            )
            for rung in range(RATES)
            for entry in self.race.lineup
        ]

    @property
    def run_names(self) -> list[str]:
        named = zip(self.race.names * RATES, self.experiments(), strict=True)
        return [f"{name}, rate {as_value(experiment.rate)}" for name, experiment in named]

    def responses(self, runs: Sequence[Run]) -> list[Response]:
        measure, responses = self.race.measure, []
        for entrant in self.race.entrants(runs):
            tried = {run.experiment.rate: run for run in entrant.runs}
            ends = {rate: measure.latest(run) for rate, run in tried.items() if run.over}
            scores = {rate: score for rate, score in ends.items() if score is not None}
            best = min(scores, key=lambda rate: measure.cost(scores[rate]), default=None)
            diverged = [rate for rate in ends if rate not in scores]
            at_edge = best in (min(tried), max(tried))
            responses.append(Response(entrant.name, scores, diverged, best, at_edge))
        return responses

    def at_best(self, runs: Sequence[Run]) -> Race:
        """The race again. An entrant that diverged at every rate gets the lowest."""
        rates = (found.best or min(found.diverged) for found in self.responses(runs))
        return replace(self.race, rates=tuple(rates))


def rates_around(rate: float) -> tuple[float, ...]:
    """Rungs of the ladder …, 0.01, 0.03, 0.1, …, with the one nearest to `rate` in the middle."""
    nearest = min(range(len(LADDER)), key=lambda rung: abs(math.log(LADDER[rung]) - math.log(rate)))
    first = min(max(nearest - RATES // 2, 0), len(LADDER) - RATES)
    return LADDER[first : first + RATES]
