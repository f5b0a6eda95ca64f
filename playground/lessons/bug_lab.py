from collections.abc import Collection
from typing import ClassVar

from core.data.dataset import as_inputs
from core.experiment import Experiment
from core.layers import Dense, ReLU, Sigmoid, Weighted
from core.losses import CrossEntropy
from playground.lessons.bugs import faulty
from playground.lessons.bugs.exercise import Exercise, Fault
from playground.lessons.excerpts import Excerpt


class BugLab(Exercise):
    name = "bug-lab"
    title = "Six faults"
    place = 1
    question = "This CNN is no better than guessing. Can you mend it?"
    setup = "tiny-cnn learns from one image at a time with SGD. Read, mend, and train again."
    variants: ClassVar = {"short": "1,000 steps", "long": "10,000 steps"}
    faults = (
        Fault(
            "pixels",
            "The pixels",
            Excerpt(faulty.RawPixels.forward, first="return"),
            Excerpt(as_inputs, first="inputs = ", last="255"),
            "Pixels of 0 to 255 drive the sigmoids onto their flat ends.",
        ),
        Fault(
            "init",
            "The starting weights",
            Excerpt(faulty.Faint.initialize, first="limit ="),
            Excerpt(Weighted.initialize, first="weight ="),
            "The weights were so small that hardly any signal or gradient got through.",
        ),
        Fault(
            "relu",
            "The ReLU",
            Excerpt(faulty.SlopelessReLU.forward, first="return"),
            Excerpt(ReLU.slope),
            "Its derivative was left out, so units that were off took blame too.",
        ),
        Fault(
            "flatten",
            "The flattening",
            Excerpt(faulty.ReversingFlatten.forward, first="flat ="),
            Excerpt(Dense.forward, first="inputs = x", last="inputs = x"),
            "The gradient came back reversed, so each pixel got another's. A reshape is enough.",
        ),
        Fault(
            "sigmoid",
            "The sigmoid",
            Excerpt(faulty.FlippedSigmoid.function, first="y:"),
            Excerpt(Sigmoid.function, first="y:"),
            "1/(1 + e⁻ˣ) had lost its minus, so the curve fell while its derivative said it rose.",
        ),
        Fault(
            "loss",
            "The loss",
            Excerpt(faulty.DiagonalError.__call__, first="error = ", last="gradient ="),
            Excerpt(CrossEntropy.__call__, first="log_p = "),
            "Only the diagonal of softmax's Jacobian was used. Cross-entropy needs none of it.",
        ),
    )

    def with_faults(self, names: Collection[str]) -> Experiment:
        faint = "faint-" if "init" in names else ""
        layers = [
            "raw-pixels" if "pixels" in names else "",
            f"{faint}conv 2x5x5",
            "slopeless-relu" if "relu" in names else "relu",
            "maxpool 2",
            "reversing-flatten" if "flatten" in names else "",
            f"{faint}dense 100",
            "flipped-sigmoid" if "sigmoid" in names else "sigmoid",
            f"{faint}dense 10",
        ]
        is_long = self.variant == "long"
        return Experiment(
            layers=", ".join(layers),
            loss="diagonal-error" if "loss" in names else "cross-entropy",
            optimizer="sgd",
            lr=0.03 if is_long else 0.1,
            batch_size=1,
            steps=10_000 if is_long else 1000,
            train_size=10_000,
            seed=self.seed,
            checks=12,
        )
