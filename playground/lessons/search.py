import math
from collections.abc import Sequence

import numpy as np

from core.arrays import Array
from core.data.dataset import Dataset
from core.experiment import Experiment
from core.learner import Learner
from core.race.entrant import Entrant
from core.race.measures import ACCURACY
from playground.charts.curves import measure_axis
from playground.charts.lesson import dots, log_axis
from playground.lessons.base import Finding, Lesson, Panel
from playground.lessons.excerpts import Excerpt
from playground.lessons.scores import mean_of

TRIALS = 100
RATES, DECAYS = (1e-6, 1e-2), (1e-8, 1e-4)


class Search(Lesson):
    name = "search"
    title = "Searching for settings"
    topic, place = "Optimizers", 3
    question = "Which matters more, the learning rate or the weight decay?"
    setup = f"{TRIALS} random trials, each 100 epochs of SGD for two-layer on 400 images."
    excerpts = (Excerpt(Learner.learn, first="self.batch(step)"),)
    together, may_diverge = False, True

    def entries(self) -> dict[str, Experiment]:
        """Drawn evenly in the logarithm, since it is the order of magnitude that is unknown."""
        base = Experiment(
            layers="two-layer",
            optimizer="sgd",
            train_size=400,
            epochs=100,
            seed=self.seed,
            checks=1,
            score_test=False,
        )
        lows, highs = np.log10([RATES, DECAYS]).T
        drawn = 10 ** np.random.default_rng(self.seed).uniform(lows, highs, (TRIALS, 2))
        return {
            f"Trial {number}": base.changed(lr=f"{rate:.2g}", weight_decay=f"{decay:.2g}")
            for number, (rate, decay) in enumerate(drawn, 1)
        }

    def watch(self, entrants: Sequence[Entrant]) -> list[Panel]:
        done, rates, decays, scores = _finished(entrants)
        names, y = [trial.name for trial in done], measure_axis("accuracy")
        y["title"] = {"text": ACCURACY.title}
        by_rate = dots(names, rates, scores, log_axis("Learning rate", RATES), y)
        by_decay = dots(names, decays, scores, log_axis("Weight decay", DECAYS), y)
        return [
            Panel("By rate", "a dot is a trial; a trend means that it matters", by_rate),
            Panel("By decay", "the same trials; the star is the best", by_decay),
        ]

    def conclude(self, entrants: Sequence[Entrant], data: Dataset) -> Finding:
        done, rates, decays, scores = _finished(entrants)
        if len(done) < 5:
            return Finding(f"Only {len(done)} of {TRIALS} trials didn't diverge.", {})
        top = np.argsort(-scores)[:5]
        best = top[0]
        ties = {
            "rate": _rank_correlation(rates, scores),
            "decay": _rank_correlation(decays, scores),
        }
        more, less = sorted(ties, key=lambda name: -abs(ties[name]))
        conclusion = (
            f"{done[best].name} was best: {scores[best]:.1%} at rate {rates[best]:.2g} and decay "
            f"{decays[best]:.1g}. The {more} mattered more: its rank correlation with accuracy is "
            f"{ties[more]:.2f}, against {ties[less]:.2f} for the {less}. The best five have rates "
            f"from {rates[top].min():.2g} to {rates[top].max():.2g}, so search around those next."
        )
        if len(done) < TRIALS:
            conclusion += f" {TRIALS - len(done)} diverged."
        figures = {"best accuracy": scores[best], "best rate": rates[best]}
        figures |= {f"{name} correlation": value for name, value in ties.items()}
        return Finding(conclusion, figures)


def _finished(entrants: Sequence[Entrant]) -> tuple[list[Entrant], Array, Array, Array]:
    """The trials that have a score, and their rates, decays and validation accuracies."""
    done = [trial for trial in entrants if trial.runs[0].status == "finished"]
    settings = [trial.runs[0].experiment for trial in done]
    rates, decays = [s.rate for s in settings], [s.weight_decay for s in settings]
    return done, np.array(rates), np.array(decays), np.array([mean_of(t, ACCURACY) for t in done])


def _rank_correlation(a: Array, b: Array) -> float:
    """Spearman's: the correlation of the places in the two orders. Ties share a place."""
    places = [
        np.searchsorted(np.sort(x), x) + np.searchsorted(np.sort(x), x, "right") for x in (a, b)
    ]
    with np.errstate(invalid="ignore"):
        correlation = float(np.corrcoef(places[0], places[1])[0, 1])
    return 0.0 if math.isnan(correlation) else correlation
