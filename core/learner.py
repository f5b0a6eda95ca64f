"""One step of learning. This is the whole idea; `training.py` repeats it and takes notes."""

import numpy as np

from core.arrays import Array, Indices
from core.data.augment import augment
from core.data.dataset import Dataset, as_inputs
from core.data.split import batch_at, split
from core.layers.base import Training
from core.losses import Loss
from core.memory import copy_of
from core.network import Network
from core.optimizers import Optimizer
from core.randomness import generator
from core.run import Run


class Learner:
    """A working copy of a run's network and optimizer."""

    def __init__(self, run: Run, data: Dataset) -> None:
        self.experiment = run.experiment.model_copy(update={"lr": run.experiment.rate})
        self.data, self.split = data, split(data, run.experiment.train_size)
        self.total_steps = run.total_steps
        self.network = Network(run.architecture, copy_of(run.values))
        self.loss = Loss.parse(run.experiment.loss)
        self.optimizer = Optimizer.parse(run.experiment.optimizer)
        self.optimizer_state = copy_of(run.optimizer_state)
        self._is_random = any(layer.is_random for layer in self.network.layers)

    def learn(self, step: int) -> tuple[float, float]:
        """Take the step that follows `step` finished ones. Returns its loss and accuracy."""
        network, experiment = self.network, self.experiment

        images, labels = self.batch(step)
        loss, logits = network.backpropagate(images, labels, self.loss, self.training(step))

        if experiment.weight_decay:
            weights = slice(network.architecture.weight_count)
            network.gradient[weights] += experiment.weight_decay * network.values[weights]

        learned = slice(network.architecture.parameter_count)
        rate = experiment.rate_at(step, self.total_steps)
        self.optimizer.apply(
            network.values[learned], network.gradient[learned], self.optimizer_state, rate, step + 1
        )
        return loss, np.count_nonzero(logits.argmax(axis=1) == labels) / len(labels)

    def batch(self, step: int) -> tuple[Array, Indices]:
        experiment = self.experiment
        examples = batch_at(self.split.train, step, experiment.batch_size, experiment.seed)
        images = as_inputs(self.data.images.take(examples, axis=0))
        if experiment.augment:
            random = generator(experiment.seed, "augment", step)
            images = augment(images, experiment.augment, random)
        assert self.data.labels is not None
        return images, self.data.labels[examples]

    def training(self, step: int) -> Training:
        random = generator(self.experiment.seed, "dropout", step) if self._is_random else None
        return Training(step, random)
