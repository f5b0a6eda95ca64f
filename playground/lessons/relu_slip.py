from collections.abc import Collection

from core.experiment import Experiment
from core.layers import ReLU
from playground.lessons.bugs.exercise import Exercise, Fault
from playground.lessons.bugs.faulty import LostReLU
from playground.lessons.excerpts import Excerpt


class ReLUSlip(Exercise):
    name = "relu-slip"
    title = "A slip between layers"
    place = 6
    question = "Two dense layers do no better than one would. What is missing?"
    setup = "two-layer, 2,000 steps of Adam."
    faults = (
        Fault(
            "relu",
            "The activation",
            Excerpt(LostReLU.forward),
            Excerpt(ReLU, first="def function"),
            "The ReLU's result was thrown away, and two linear layers in a row are one.",
        ),
    )

    def with_faults(self, names: Collection[str]) -> Experiment:
        layers = f"dense 50, {'lost-relu' if names else 'relu'}, dense 10"
        return Experiment(layers=layers, steps=2000, seed=self.seed, checks=20)
