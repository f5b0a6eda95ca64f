"""The measurements that the rules go by. Those that cost a pass are made only when asked for."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from core.arrays import Array
from core.data.dataset import Dataset, as_inputs
from core.data.split import split
from core.inside.health import measure, probe
from core.layers import Dropout, Weighted
from core.losses import Loss
from core.network import Network
from core.optimizers import Optimizer
from core.run import Check, Run
from core.scoring import CHUNK

FULL_BATCH = 64
"""A step on a smaller batch teaches less, and calls for a lower rate."""
PROBE_MULTIPLICATIONS = 30_000_000
"""A large network is probed with fewer examples, to keep that quick."""


class Probe(NamedTuple):
    """A network on one batch."""

    signal: float
    """The standard deviation of an output score from picture to picture. About 0.3 is sound."""
    gradient: float
    """The size of the first layer's gradient."""
    dead: float
    saturated: float
    """The shares of such units in the layer that has most."""


@dataclass(frozen=True)
class Signs:
    run: Run
    data: Dataset

    @property
    def diverged(self) -> bool:
        return self.run.status == "diverged"

    @property
    def latest(self) -> Check:
        return self.run.checks[-1]

    def lags(self, patience: float, floor: float) -> bool:
        """Whether it gets more of its training examples wrong than it should by now.

        Of the mistakes that guessing makes, a share of (patience / steps)^0.7 is allowed, and never
        less than `floor`. So nothing lags in its first `patience` steps. Two checks must agree.
        """
        scores = [(check.step, check.train_accuracy) for check in self.run.checks[1:][-2:]]
        behind = [self._is_behind(*score, patience, floor) for score in scores]
        return self.diverged or (bool(behind) and all(behind))

    def batches_lag(self, patience: float, floor: float) -> bool:
        """The same for the latest batches, which bear the handicap of dropout."""
        step = self.run.step
        return step > 0 and self._is_behind(step, self.batch_accuracy, patience, floor)

    @property
    def may_start_badly(self) -> bool:
        """He and Xavier are made to keep the signal's size, and do so for a few layers."""
        weighted = sum(isinstance(layer, Weighted) for layer in self.run.architecture.layers)
        return not isinstance(self.run.experiment.init, str) or weighted > 3

    @property
    def available(self) -> int:
        """How many examples it could train on."""
        return len(split(self.data).train)

    @property
    def validation_count(self) -> int:
        """How many examples a check scores."""
        return min(CHUNK, len(split(self.data).validation))

    @property
    def batch_accuracy(self) -> float:
        """Of the last thousand examples, as they were trained on: with dropout."""
        return float(self.run.curve["accuracy"][-1000 // self.run.experiment.batch_size :].mean())

    @property
    def overshoot(self) -> float:
        """The highest loss of a batch, as a multiple of the first one's."""
        losses = self.run.curve["loss"]
        return float(losses.max() / max(losses[0], 1e-6)) if len(losses) else 1

    @property
    def movement(self) -> float:
        """How far the weights have moved, as a share of their size at the start."""
        first, now = self._weights
        return _length(now - first) / (_length(first) or 1)

    @property
    def growth(self) -> float:
        """The weights' size, as a multiple of what it was at the start."""
        first, now = self._weights
        return _length(now) / (_length(first) or 1)

    @property
    def usual_rate(self) -> float:
        """The optimizer's default, lowered for a small batch, to one significant digit."""
        default = Optimizer.parse(self.run.experiment.optimizer).default_rate
        return float(f"{default * self._batch_worth:.1g}")

    @property
    def rates(self) -> list[float]:
        """The rates that it has trained with, in order."""
        experiment = self.run.experiment
        rates = {0: experiment.rate} | dict(experiment.rate_changes)
        return [rate for step, rate in rates.items() if step <= self.run.step]

    @property
    def dropout(self) -> float:
        layers = self.run.architecture.layers
        return max((layer.ratio for layer in layers if isinstance(layer, Dropout)), default=0)

    @cached_property
    def at_start(self) -> Probe:
        return self._probe(self.run.model_at(self.run.history[0]).network)

    @cached_property
    def now(self) -> Probe:
        return self._probe(self.run.model.network)

    def _is_behind(self, step: int, accuracy: float, patience: float, floor: float) -> bool:
        guessing = 1 - 1 / len(self.run.source.class_names)
        steps = step * self._batch_worth
        return steps > patience and 1 - accuracy > guessing * max(floor, (patience / steps) ** 0.7)

    @property
    def _batch_worth(self) -> float:
        return math.sqrt(min(1, self.run.experiment.batch_size / FULL_BATCH))

    @property
    def _weights(self) -> tuple[Array, Array]:
        count = self.run.architecture.weight_count
        return self.run.history[0].values[:count], self.run.model.network.values[:count]

    def _probe(self, network: Network) -> Probe:
        assert self.data.labels is not None
        count = np.clip(PROBE_MULTIPLICATIONS // network.architecture.multiplications, 16, 64)
        examples, loss = split(self.data).train[:count], Loss.parse(self.run.experiment.loss)
        images, labels = as_inputs(self.data.images[examples]), self.data.labels[examples]
        trace, gradients = probe(network, loss, images, labels)
        layers = measure(network, trace, gradients)
        with np.errstate(all="ignore"):
            signal = float(trace.outputs[-1].std(axis=0, dtype=np.float64).mean())
        return Probe(
            signal=signal if math.isfinite(signal) else math.inf,
            gradient=next(x.gradient_size for x in layers if x.gradient_size is not None),
            dead=max(layer.dead or 0 for layer in layers),
            saturated=max(layer.saturated or 0 for layer in layers),
        )


def _length(vector: Array) -> float:
    return math.sqrt(np.square(vector, dtype=np.float64).sum())
