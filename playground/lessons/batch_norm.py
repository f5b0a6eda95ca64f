from collections.abc import Callable, Sequence

import numpy as np

from core.arrays import Array
from core.data.dataset import Dataset
from core.experiment import Experiment
from core.layers import BatchNorm
from core.race.entrant import Entrant
from core.race.measures import ACCURACY
from core.race.race import Race
from playground.charts.curves import measure_axis
from playground.charts.lesson import Line, lines, log_axis
from playground.charts.style import line_style
from playground.lessons.base import Finding, Lesson, Panel, hidden_layers
from playground.lessons.excerpts import Excerpt
from playground.lessons.scores import train_accuracies
from playground.lessons.wording import counted, listing

STDS = np.array([float(f"{std:.2g}") for std in np.logspace(0, -4, 16)])
SIDES = {"No batch norm": False, "Batch norm": True}
LEARNED, MARGIN = 0.8, 0.02


class BatchNormForgives(Lesson):
    name = "batch-norm"
    title = "Batch norm forgives the init"
    topic, place = "Initialisation", 3
    question = "Does batch norm rescue a badly started network?"
    setup = "16 init stds, each with and without: 5 hidden layers, 1,000 images, 20 epochs of SGD."
    excerpts = (Excerpt(BatchNorm.forward, first="mean = ", last='parameters["shift"]'),)
    together, may_diverge = False, True

    def race(self) -> Race:
        return Race(_base(self.seed).changed(init=0.014), "batch_norm", ("false", "true"), seeds=1)

    def entries(self) -> dict[str, Experiment]:
        base = _base(self.seed).changed(checks=1, score_test=False)
        return {
            f"{side}, std {std:g}": base.changed(init=std, batch_norm=normed)
            for std in STDS
            for side, normed in SIDES.items()
        }

    def watch(self, entrants: Sequence[Entrant]) -> list[Panel]:
        return [
            _panel(entrants, train_accuracies, "Training accuracy", "a wide hill forgives more"),
            _panel(entrants, lambda e: e.scores(ACCURACY), ACCURACY.title, "× marks a divergence"),
        ]

    def conclude(self, entrants: Sequence[Entrant], data: Dataset) -> Finding:
        scores = _table(entrants, train_accuracies)
        without, normed = np.nan_to_num(scores)  # a run that diverged has learned nothing
        wins, losses = STDS[normed > without + MARGIN], STDS[without > normed + MARGIN]
        lost = f"worse at std {listing(f'{std:g}' for std in losses)}" if len(losses) else ""
        conclusion = (
            f"With batch norm, {np.sum(normed >= LEARNED)} of the {len(STDS)} starts passed "
            f"{LEARNED:.0%} training accuracy; without it, {np.sum(without >= LEARNED)}. "
            f"It did better at {len(wins)} of them, and {lost or 'worse at none'}."
        )
        if broken := sum(entrant.diverged for entrant in entrants):
            conclusion += f" In all, {counted(broken, 'run')} diverged."
        flat = (None if np.isnan(score) else float(score) for score in scores.T.ravel())
        return Finding(conclusion, dict(zip(self.lineup, flat, strict=True)))


def _base(seed: int) -> Experiment:
    return Experiment(
        layers=hidden_layers(5), optimizer="sgd", lr=0.01, train_size=1000, epochs=20, seed=seed
    )


def _table(entrants: Sequence[Entrant], scores: Callable[[Entrant], list[float]]) -> Array:
    """(sides, stds), with NaN where a run hasn't finished."""
    flat = [scores(e)[0] if e.runs[0].status == "finished" else np.nan for e in entrants]
    return np.reshape(flat, (len(STDS), len(SIDES))).T


def _panel(
    entrants: Sequence[Entrant], scores: Callable[[Entrant], list[float]], title: str, look_for: str
) -> Panel:
    broken = np.reshape([entrant.is_out for entrant in entrants], (len(STDS), len(SIDES))).T
    drawn = [
        Line(side, STDS, row, line_style(i), crosses=STDS[broken[i]])
        for i, (side, row) in enumerate(zip(SIDES, _table(entrants, scores), strict=True))
    ]
    x = log_axis("Init std", (STDS.min(), STDS.max()))
    return Panel(title, look_for, lines(drawn, x, measure_axis("accuracy")))
