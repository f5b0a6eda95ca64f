from collections.abc import Sequence

import numpy as np

from core.arrays import Array
from core.data.dataset import Dataset
from core.experiment import Experiment
from core.layers import Conv
from core.race.entrant import Entrant
from core.race.measures import ACCURACY
from core.run import Run
from core.trace import unit_weights
from playground.charts.curves import learning_curve
from playground.charts.tiles import sheet
from playground.lessons.base import Finding, Lesson, Panel
from playground.lessons.excerpts import Excerpt
from playground.lessons.scores import mean_of

STRUCTURED = 0.3
"""The 1,200 pairs of neighbours in 30 filters of noise correlate by less than 0.1."""


class Filters(Lesson):
    name = "filters"
    title = "Filters before and after"
    topic, place = "Convolution", 1
    question = "Nobody designs the filters. What do they turn into?"
    setup = "simple-cnn's 30 filters start as noise of std 0.01, and get one epoch of Adam."
    excerpts = (Excerpt(Conv.forward),)

    def entries(self) -> dict[str, Experiment]:
        settings = Experiment(layers="simple-cnn", init=0.01, epochs=1, seed=self.seed)
        return {"simple-cnn": settings.changed(checks=10, score_test=False)}

    def watch(self, entrants: Sequence[Entrant]) -> list[Panel]:
        run = entrants[0].runs[0]
        before, after = (
            sheet(f / np.abs(f).max(axis=(1, 2), keepdims=True), "signed", "Filters", columns=6)
            for f in _before_and_after(run)
        )
        return [
            Panel("Before", "red is positive, blue negative", before),
            Panel(f"Step {run.step:,}", "edges and blobs; each on its own scale", after),
            Panel("Loss", "falls as the filters form", learning_curve(run, "loss")),
        ]

    def conclude(self, entrants: Sequence[Entrant], data: Dataset) -> Finding:
        run, accuracy = entrants[0].runs[0], mean_of(entrants[0], ACCURACY)
        before, after = map(neighbour_correlation, _before_and_after(run))
        verdict = "The filters still look like noise"
        if after > STRUCTURED:
            verdict = "The noise has turned into smooth patterns, which answer to edges and blobs"
        conclusion = (
            f"{verdict}: the correlation between neighbouring weights went from {before:.2f} to "
            f"{after:.2f}. With them the network reads {accuracy:.1%} of the validation digits."
        )
        figures = {"correlation before": before, "correlation after": after, "accuracy": accuracy}
        return Finding(conclusion, figures)


def _before_and_after(run: Run) -> list[Array]:
    """The first layer's filters, (filters, height, width)."""
    return [unit_weights(m.network, 0)[:, 0] for m in (run.model_at(run.history[0]), run.model)]


def neighbour_correlation(filters: Array) -> float:
    """Between weights side by side or one above the other, in filters (…, height, width)."""
    first = np.append(filters[..., :-1], filters[..., :-1, :])
    second = np.append(filters[..., 1:], filters[..., 1:, :])
    return float(np.corrcoef(first, second)[0, 1])
