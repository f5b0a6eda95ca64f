import math
from collections.abc import Sequence

from core.data.dataset import Dataset
from core.experiment import Experiment
from core.initializers import weight_std
from core.layers import Weighted
from core.race.entrant import Entrant
from core.race.measures import ACCURACY, TRAINING_LOSS
from core.race.race import Race
from playground.lessons.base import Finding, Lesson, Panel
from playground.lessons.excerpts import Excerpt
from playground.lessons.scores import mean_of
from playground.lessons.wording import listing

GUESSING = math.log(10)
"""The loss of giving each digit the same probability."""


class Initialisation(Lesson):
    name = "init"
    title = "Init decides whether it learns"
    topic, place = "Initialisation", 2
    question = "Can the starting weights alone keep a network from learning?"
    setup = "deep-mlp, 2,000 steps of SGD at rate 0.01. Only the size of the first weights differs."
    excerpts = (Excerpt(weight_std), Excerpt(Weighted.initialize))

    def race(self) -> Race:
        base = Experiment(
            layers="deep-mlp",
            optimizer="sgd",
            lr=0.01,
            batch_size=128,
            steps=2000,
            seed=self.seed,
            score_test=False,
        )
        return Race(base, "init", ("0.01", "xavier", "he"), seeds=1)

    def watch(self, entrants: Sequence[Entrant]) -> list[Panel]:
        return [
            self.curves(entrants, TRAINING_LOSS, f"a flat line at {GUESSING:.2f} is guessing"),
            self.curves(entrants, ACCURACY, "chance is 10%"),
        ]

    def conclude(self, entrants: Sequence[Entrant], data: Dataset) -> Finding:
        losses = {entrant.name: mean_of(entrant, TRAINING_LOSS) for entrant in entrants}
        ranked = {f"{name} ({losses[name]:.2f})": losses[name] for name in losses}
        stuck = [text for text, loss in ranked.items() if loss > 0.97 * GUESSING]
        learned = sorted(ranked.keys() - stuck, key=ranked.__getitem__)
        conclusion = "Not here: every start learned."
        if stuck:
            conclusion = f"Yes. {listing(stuck)} never left the loss of guessing, ln 10."
        if learned:
            conclusion += f" On the same batches the loss fell with {listing(learned)}, best first."
        return Finding(conclusion, losses)
