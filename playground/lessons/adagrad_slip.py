from collections.abc import Collection

from core.experiment import Experiment
from core.optimizers import AdaGrad
from playground.lessons.bugs.exercise import Exercise, Fault
from playground.lessons.bugs.faulty import ForgetfulAdaGrad
from playground.lessons.excerpts import Excerpt


class AdaGradSlip(Exercise):
    name = "adagrad-slip"
    title = "A slip in AdaGrad"
    place = 5
    question = "AdaGrad should take ever smaller steps. Why does this one never settle?"
    setup = "deep-mlp, 500 steps of AdaGrad at rate 0.01."
    faults = (
        Fault(
            "adagrad",
            "The optimizer",
            Excerpt(ForgetfulAdaGrad.update, first="squares ="),
            Excerpt(AdaGrad.update, first="squares ="),
            "It cleared its sum of squares at every step, so each weight moved by the full rate.",
        ),
    )

    def with_faults(self, names: Collection[str]) -> Experiment:
        optimizer = "forgetful-adagrad" if names else "adagrad"
        return Experiment(
            layers="deep-mlp", optimizer=optimizer, steps=500, seed=self.seed, checks=20
        )
