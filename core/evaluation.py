"""Scores a model on data that it may never have met."""

import reprlib
from dataclasses import replace

import numpy as np

from core.data.dataset import Dataset
from core.errors import InputError
from core.losses import Loss
from core.model import Model
from core.run import Score
from core.scoring import score


def evaluate_on(model: Model, data: Dataset) -> Score:
    """On the data's own test set, or on all of it if it has none. Classes are matched by name."""
    if data.labels is None:
        raise InputError(f"{data.name} has no labels, so there is nothing to compare answers with.")
    examples = np.arange(len(data))[-data.test_count :]
    known = {name: position for position, name in enumerate(model.class_names)}
    used = [data.class_names[label] for label in np.unique(data.labels[examples])]
    if lacking := [name for name in used if name not in known]:
        raise InputError(
            f"{data.name} has classes that the model lacks: {reprlib.repr(lacking)}. It knows "
            f"{reprlib.repr(list(known))}. Train a model on this data, and use that one."
        )
    positions = np.array([known.get(name, 0) for name in data.class_names])
    data = replace(data.resized(), labels=positions[data.labels], class_names=model.class_names)
    tally = Score()
    with np.errstate(all="ignore"):  # a network with huge weights overflows
        while tally.examples < len(examples):
            tally = score(model.network, data, examples, Loss.parse("cross-entropy"), tally)
    return tally
