from collections.abc import Collection

from core.experiment import Experiment
from core.layers import Dropout
from playground.lessons.bugs.exercise import Exercise, Fault
from playground.lessons.bugs.faulty import LopsidedDropout
from playground.lessons.excerpts import Excerpt


class DropoutSlip(Exercise):
    name = "dropout-slip"
    title = "A slip in dropout"
    place = 4
    question = "A dropout of just 0.2 cripples this network. Why?"
    setup = "Three hidden layers with dropout after each, 500 steps of Adam."
    faults = (
        Fault(
            "dropout",
            "The dropout",
            Excerpt(LopsidedDropout.forward, first="if context"),
            Excerpt(Dropout, first="def kept"),
            "It kept the share p where it should drop it, yet scaled predictions by 1 − p.",
        ),
    )

    def with_faults(self, names: Collection[str]) -> Experiment:
        dropout = "lopsided-dropout" if names else "dropout"
        layers = f"dense 100, relu, {dropout} 0.2, " * 3 + "dense 10"
        return Experiment(layers=layers, steps=500, seed=self.seed, checks=20)
