from collections.abc import Sequence

import numpy as np

from core.arrays import Array
from core.data.dataset import Dataset, as_inputs
from core.data.split import split
from core.experiment import Experiment
from core.layers import Conv, Dense
from core.race.entrant import Entrant
from core.race.measures import ACCURACY
from core.race.race import Race
from playground.charts.curves import measure_axis
from playground.charts.lesson import Line, lines
from playground.charts.style import axis, line_style
from playground.charts.tiles import sheet
from playground.lessons.base import Finding, Lesson, Panel
from playground.lessons.excerpts import Excerpt
from playground.lessons.wording import points

SHIFTS, TELLING = np.arange(6), 3
DIGITS = 1000
DIRECTIONS = ((0, 1), (1, 0), (0, -1), (-1, 0))


class Shift(Lesson):
    name = "shift"
    title = "CNN against MLP"
    topic, place = "Convolution", 2
    question = "Which still reads a digit that has moved a few pixels?"
    setup = f"lenet and deep-mlp learn from centred digits, and then read {DIGITS:,} moved ones."
    excerpts = (Excerpt(Dense.parameter_shapes), Excerpt(Conv.parameter_shapes))

    def race(self) -> Race:
        base = Experiment(steps=1000, seed=self.seed, checks=20, score_test=False)
        return Race(base, "layers", ("lenet", "deep-mlp"), seeds=1)

    def entries(self) -> dict[str, Experiment]:
        return dict(zip(("CNN", "MLP"), self.race().lineup, strict=True))

    def watch(self, entrants: Sequence[Entrant]) -> list[Panel]:
        return [self.curves(entrants, ACCURACY, "on centred digits")]

    def conclude(self, entrants: Sequence[Entrant], data: Dataset) -> Finding:
        assert data.labels is not None
        examples = split(data).test[:DIGITS]
        moved = [shifted(as_inputs(data.images[examples]), int(s)) for s in SHIFTS]
        drawn: list[Line] = []
        figures: dict[str, float] = {}
        for index, entrant in enumerate(entrants):
            answers = np.array([entrant.runs[0].model.probabilities(x).argmax(1) for x in moved])
            scores = (answers == data.labels[examples]).mean(axis=1)
            drawn.append(Line(entrant.name, SHIFTS, scores, line_style(index)))
            figures |= {f"{entrant.name}, shift {s}": float(scores[s]) for s in SHIFTS}

        cnn, mlp = (line.y for line in drawn)
        extra_loss = (mlp[0] - mlp[TELLING]) - (cnn[0] - cnn[TELLING])
        verdict = "They suffer about alike."
        if extra_loss > 0.03:
            verdict = (
                f"The MLP loses {points(extra_loss)} more: each of its weights sees one place."
            )
        elif extra_loss < -0.03:
            verdict = f"This time the CNN loses {points(extra_loss)} more."
        conclusion = (
            f"Moved by {TELLING} pixels, the CNN goes from {cnn[0]:.1%} to {cnn[TELLING]:.1%} and "
            f"the MLP from {mlp[0]:.1%} to {mlp[TELLING]:.1%}. {verdict} At {SHIFTS[-1]} pixels "
            f"they read {cnn[-1]:.1%} and {mlp[-1]:.1%}."
        )
        chart = lines(drawn, axis("Shift in pixels", dtick=1), measure_axis("accuracy"))
        samples = np.concatenate([[x[i] for x in moved] for i in range(len(DIRECTIONS))])
        picture = sheet(samples, "ink", "Moved digits", columns=len(SHIFTS))
        panels = [
            Panel("Moved digits", "the flatter line copes better", chart),
            Panel("What they saw", f"shifts of 0 to {SHIFTS[-1]} pixels", picture),
        ]
        return Finding(conclusion, figures, panels)


def shifted(images: Array, pixels: int) -> Array:
    """Images (count, 28, 28) moved right, down, left and up in turn. Blank paper moves in."""
    side = images.shape[-1]
    padded = np.pad(images, ((0, 0), (pixels, pixels), (pixels, pixels)))
    moved = np.empty_like(images)
    for turn, (down, right) in enumerate(DIRECTIONS):
        top, left, these = pixels * (1 - down), pixels * (1 - right), slice(turn, None, 4)
        moved[these] = padded[these, top : top + side, left : left + side]
    return moved
