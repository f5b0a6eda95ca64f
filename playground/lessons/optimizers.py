from collections.abc import Sequence

from core.data.dataset import Dataset
from core.experiment import Experiment
from core.optimizers import AdaGrad, Adam
from core.race.entrant import Entrant
from core.race.measures import ACCURACY, TRAINING_LOSS
from core.race.race import Race
from playground.lessons.base import Finding, Lesson, Panel
from playground.lessons.excerpts import Excerpt
from playground.lessons.scores import mean_of
from playground.lessons.wording import listing


class Optimizers(Lesson):
    name = "optimizers"
    title = "Optimizers on MNIST"
    topic, place = "Optimizers", 2
    question = "Which optimizer brings the loss down fastest?"
    setup = "deep-mlp, 2,000 steps at rate 0.01 (Adam 0.001), from the same weights and batches."
    excerpts = (Excerpt(AdaGrad), Excerpt(Adam.update))

    def race(self) -> Race:
        base = Experiment(
            layers="deep-mlp", batch_size=128, steps=2000, seed=self.seed, score_test=False
        )
        optimizers = ("sgd", "momentum", "adagrad", "adam")
        return Race(base, "optimizer", optimizers, seeds=1, rates=(0.01, 0.01, 0.01, 0.001))

    def watch(self, entrants: Sequence[Entrant]) -> list[Panel]:
        return [
            self.curves(entrants, TRAINING_LOSS, "lower is better; the scale is logarithmic"),
            self.curves(entrants, ACCURACY, "on digits that it didn't learn from"),
        ]

    def conclude(self, entrants: Sequence[Entrant], data: Dataset) -> Finding:
        losses = {entrant.name: mean_of(entrant, TRAINING_LOSS) for entrant in entrants}
        best, *rest = sorted(losses, key=losses.__getitem__)
        conclusion = (
            f"{best} ended with the lowest training loss, {losses[best]:.3f}, ahead of "
            f"{listing(f'{name} {losses[name]:.3f}' for name in rest)}. {rest[-1]}'s loss is "
            f"{losses[rest[-1]] / losses[best]:.1f} times as high. That is one seed at these "
            "rates: try others in the Race before you crown a winner."
        )
        return Finding(conclusion, losses)
