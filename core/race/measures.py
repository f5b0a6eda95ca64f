"""What a race can be judged by."""

from dataclasses import dataclass

import numpy as np

from core.arrays import Array, Indices
from core.curves import smoothed
from core.errors import InputError
from core.run import Run

SMOOTHING = 0.05
"""The share of a run's steps that its training loss is averaged over, as in `final_loss`."""


@dataclass(frozen=True)
class Measure:
    name: str
    title: str
    target: float
    """A level that a good run on MNIST passes within a few hundred steps."""

    @property
    def is_loss(self) -> bool:
        return self != ACCURACY

    def cost(self, value: float) -> float:
        """Lower is better, whatever the measure."""
        return value if self.is_loss else -value

    def checked(self, target: float) -> float:
        most = 1000 if self.is_loss else 1
        if not 0 < target <= most:
            raise InputError(f"A target for {self.title.lower()} is above 0 and at most {most}.")
        return target

    def text(self, value: float) -> str:
        return f"{value:#.3g}".rstrip(".") if self.is_loss else f"{value:.2%}"

    def curve(self, run: Run, smoothing: float = SMOOTHING) -> tuple[Indices, Array]:
        """The numbers of finished steps, and the measure after each of them."""
        if self == TRAINING_LOSS:
            window = round(smoothing * run.total_steps)
            return np.arange(run.step), smoothed(run.curve["loss"], window)
        field = "validation_loss" if self.is_loss else "validation_accuracy"
        steps = np.array([check.step for check in run.checks], np.int64)
        return steps, np.array([getattr(check, field) for check in run.checks])

    def latest(self, run: Run) -> float | None:
        """Where a run stands, or how it ended. None before its first step, or if it diverged."""
        if run.status == "diverged" or not run.step:
            return None
        if self == TRAINING_LOSS:
            return run.final_loss
        if self == ACCURACY:
            return run.validation_accuracy
        return run.validation.loss if run.over else run.checks[-1].validation_loss


TRAINING_LOSS = Measure("loss", "Training loss", 0.3)
VALIDATION_LOSS = Measure("validation-loss", "Validation loss", 0.3)
ACCURACY = Measure("accuracy", "Validation accuracy", 0.92)
MEASURES = {measure.name: measure for measure in (TRAINING_LOSS, VALIDATION_LOSS, ACCURACY)}
