"""A run at one moment: a read-only snapshot that holds all that is needed to go on."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal, NamedTuple, Self

import numpy as np

from core.architecture import Architecture
from core.arrays import Array
from core.errors import InputError
from core.experiment import Experiment
from core.history import HISTORY_BYTES, frame_budget
from core.model import Model
from core.network import Network

CURVE = np.dtype([("loss", "<f4"), ("accuracy", "<f4"), ("seconds", "<f4")])
"""What each step records: its batch's loss and accuracy, and the time that it took."""

Status = Literal["training", "finished", "diverged"]


class Source(NamedTuple):
    """What a run remembers of its data."""

    name: str
    fingerprint: str
    class_names: tuple[str, ...]
    train_count: int


class Check(NamedTuple):
    """Scores on fixed samples of the training and validation examples, with dropout off."""

    step: int
    train_loss: float
    train_accuracy: float
    validation_loss: float
    validation_accuracy: float


class Score(NamedTuple):
    examples: int = 0
    correct: int = 0
    total_loss: float = 0.0

    @property
    def accuracy(self) -> float:
        return self.correct / self.examples

    @property
    def loss(self) -> float:
        return self.total_loss / self.examples


class Frame(NamedTuple):
    """The network's flat vector after `step` steps."""

    step: int
    values: Array


@dataclass(frozen=True, eq=False)
class Run:
    experiment: Experiment
    source: Source
    values: Array
    optimizer_state: Array
    step: int = 0
    status: Status = "training"
    curve: Array = field(default_factory=lambda: np.empty(0, CURVE))
    checks: tuple[Check, ...] = ()
    history: tuple[Frame, ...] = ()
    """Earlier weights, from step 0 on: as many as fit `history_bytes`, and at least two."""
    history_bytes: int = HISTORY_BYTES
    validation: Score = field(default_factory=Score)
    test: Score = field(default_factory=Score)
    """The whole validation and test sets are scored after the last step."""
    begun_from: str | None = None
    """The model that it fine-tunes, if any. Then its settings alone don't reproduce it."""

    def __post_init__(self) -> None:
        frames = [frame.values for frame in self.history]
        for array in self.values, self.optimizer_state, self.curve, *frames:
            array.flags.writeable = False

    @property
    def architecture(self) -> Architecture:
        return self.experiment.architecture(len(self.source.class_names))

    @property
    def total_steps(self) -> int:
        return self.experiment.total_steps(self.source.train_count)

    @property
    def over(self) -> bool:
        return self.status != "training"

    @cached_property
    def model(self) -> Model:
        """The network as it is now. If the run diverged: as it last was in the history."""
        broken = self.status == "diverged" and self.history
        return self.model_at(self.history[-1] if broken else Frame(self.step, self.values))

    def model_at(self, frame: Frame) -> Model:
        return Model(Network(self.architecture, frame.values), self.source.class_names)

    @property
    def test_accuracy(self) -> float | None:
        return self.test.accuracy if self.status == "finished" and self.test.examples else None

    @property
    def validation_accuracy(self) -> float | None:
        """On the whole validation set once finished, and at the latest check until then."""
        if self.status == "finished":
            return self.validation.accuracy
        return self.checks[-1].validation_accuracy if self.checks else None

    @property
    def final_loss(self) -> float | None:
        """The mean loss of the last twentieth of the batches so far."""
        losses = self.curve["loss"]
        return float(losses[-max(1, len(losses) // 20) :].mean()) if len(losses) else None

    @property
    def train_seconds(self) -> float:
        return float(self.curve["seconds"].sum(dtype=np.float64))

    @property
    def max_frames(self) -> int:
        return frame_budget(self.values.nbytes, self.history_bytes)

    def within_budget(self) -> Self:
        """Thin out a history that has grown too long, as that of an extended run does."""
        if len(self.history) <= self.max_frames:
            return self
        spaced = np.linspace(0, len(self.history) - 1, self.max_frames)
        return replace(self, history=tuple(self.history[round(i)] for i in spaced))

    def with_rate(self, rate: float) -> Self:
        """The same run, with another learning rate from its next step on."""
        changes = (*self.experiment.rate_changes, (self.step, rate))
        return replace(self, experiment=self.experiment.changed(rate_changes=changes))

    def extended(self, steps: int) -> Self:
        """The same run, to be trained for `steps` more than it has done."""
        if steps < 1:
            raise InputError(f"A run can go on for 1 step or more, and not for {steps}.")
        if self.experiment.schedule != "constant":
            raise InputError("This run's schedule has a fixed end. Start a longer run instead.")
        experiment = self.experiment.changed(steps=self.step + steps)
        status: Status = "diverged" if self.status == "diverged" else "training"
        return replace(self, experiment=experiment, status=status, validation=Score(), test=Score())
