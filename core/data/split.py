"""Which examples train, which validate and which test, and the order in which they are seen."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from core.arrays import Indices
from core.data.dataset import Dataset
from core.errors import InputError
from core.randomness import generator

HELD_OUT_SHARE = 0.1
MAX_VALIDATION = 5_000
MAX_TEST = 10_000


@dataclass(frozen=True, eq=False)
class Split:
    """Positions in a data set. Any leading part of `train` or `validation` is a fair sample."""

    train: Indices
    validation: Indices
    test: Indices


@lru_cache(8)
def split(data: Dataset, train_size: int | None = None) -> Split:
    """A tenth of each class validates, and another tests unless the data has its own test set.

    The split ignores the seed, so that all runs on the same data are scored on the same examples.
    With `train_size`, only so many examples train, as evenly from the classes as they allow.
    """
    if data.labels is None:
        raise InputError(f"{data.name} has no labels, so a network can't learn from it.")
    labels, own = data.labels, len(data) - data.test_count
    pool = generator(0, "split").permutation(own)
    rank, counts = _rank_in_class(labels[pool]), np.bincount(labels[pool])
    if np.count_nonzero(counts) < 2:
        raise InputError(f"{data.name} needs examples of at least two classes to learn from.")
    # Spread each class evenly along the order. Its first example goes to the front, to train.
    pool = pool[np.argsort(rank / counts[labels[pool]], kind="stable")]

    held_out = max(1, round(own * HELD_OUT_SHARE))
    test_count = 0 if data.test_count else min(held_out, MAX_TEST)
    train_count = own - test_count - min(held_out, MAX_VALIDATION)
    if train_count < 2:
        raise InputError(f"{data.name} has too few examples to train, validate and test on.")
    train, held = pool[:train_count], pool[train_count:]
    validation, test = held[: len(held) - test_count], held[len(held) - test_count :]
    if train_size is not None:
        if train_size > len(train):
            raise InputError(
                f"Training on {train_size:,} images is more than the {len(train):,} "
                f"that {data.name} has for training."
            )
        train = train[np.argsort(_rank_in_class(labels[train]), kind="stable")[:train_size]]
    return Split(train, validation, np.arange(own, len(data)) if data.test_count else test)


def _rank_in_class(labels: Indices) -> Indices:
    """0 for the first example of each class, 1 for the second, and so on."""
    order = np.argsort(labels, kind="stable")
    rank = np.empty_like(order)
    rank[order] = np.arange(len(labels)) - np.searchsorted(labels[order], labels[order])
    return rank


def batch_at(train: Indices, step: int, batch_size: int, seed: int) -> Indices:
    """The examples of a step: the next ones in an endless row of shuffles, one for each epoch."""
    epoch, start = divmod(step * batch_size, len(train))
    picked = _shuffle(len(train), seed, epoch)[start : start + batch_size]
    while len(picked) < batch_size:
        epoch += 1
        picked = np.append(picked, _shuffle(len(train), seed, epoch)[: batch_size - len(picked)])
    return train[picked]


@lru_cache(32)
def _shuffle(count: int, seed: int, epoch: int) -> Indices:
    return generator(seed, "order", epoch).permutation(count)
