"""What the lessons on weight decay and dropout share: the same network without it and with it."""

from collections.abc import Sequence
from statistics import fmean
from typing import ClassVar

import numpy as np

from core.data.dataset import Dataset
from core.experiment import Experiment
from core.race.entrant import Entrant
from playground.charts.lesson import Line, gap_curves, lines
from playground.charts.style import axis, line_style
from playground.lessons.base import Finding, Lesson, Panel, hidden_layers
from playground.lessons.scores import accuracies_on_test, train_accuracies
from playground.lessons.wording import effect_on_accuracy, points


class Regularising(Lesson):
    topic = "Regularisation"
    remedy: ClassVar[str]

    def overfitter(self, epochs: int) -> Experiment:
        """The book's: 130,000 weights for 300 images."""
        return Experiment(
            layers=hidden_layers(6),
            optimizer="sgd",
            lr=0.01,
            train_size=300,
            epochs=epochs,
            seed=self.seed,
            checks=20,
        )

    def watch(self, entrants: Sequence[Entrant]) -> list[Panel]:
        return [
            Panel(entrant.name, "the shaded gap is overfitting", gap_curves(entrant))
            for entrant in entrants
        ]

    def conclude(self, entrants: Sequence[Entrant], data: Dataset) -> Finding:
        tests = [accuracies_on_test(entrant) for entrant in entrants]
        train, test = [fmean(train_accuracies(e)) for e in entrants], list(map(fmean, tests))
        change = (train[1] - test[1]) - (train[0] - test[0])
        conclusion = (
            f"Without {self.remedy}: {train[0]:.1%} on the training images and {test[0]:.1%} on "
            f"the test set. With it: {train[1]:.1%} and {test[1]:.1%}, so the gap is "
            f"{points(change)} {'narrower' if change < 0 else 'wider'}. "
            f"{self.remedy.capitalize()} {effect_on_accuracy(*tests)}."
        )
        figures = {"train without": train[0], "test without": test[0]}
        figures |= {"train with": train[1], "test with": test[1]}
        seeds = np.arange(len(tests[0]))
        drawn = [
            Line(entrant.name, seeds, np.array(tests[i]), line_style(i + 2))
            for i, entrant in enumerate(entrants)
        ]
        labels = [str(run.experiment.seed) for run in entrants[0].runs]
        y = axis("Test accuracy", tickformat=".3~%", hoverformat=".1%")
        chart = lines(drawn, axis("Seed", tickvals=seeds.tolist(), ticktext=labels), y)
        return Finding(conclusion, figures, [Panel("Test set", "do all seeds agree?", chart)])
