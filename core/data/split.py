"""Which examples train, which validate and which test, and the order in which they are seen."""

from dataclasses import dataclass, replace
from functools import lru_cache
from weakref import WeakKeyDictionary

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


_known: WeakKeyDictionary[Dataset, tuple[Split, Indices]] = WeakKeyDictionary()
"""Weak, so that a data set that nobody uses any more is freed."""


def split(data: Dataset, train_size: int | None = None) -> Split:
    """A tenth of each class validates, and another tests unless the data has its own test set.

    The split ignores the seed, so that all runs on the same data are scored on the same examples.
    With `train_size`, only so many examples train, as evenly from the classes as they allow.
    """
    if data.labels is None:
        raise InputError(f"{data.name} has no labels, so a network can't learn from it.")
    if data not in _known:
        _known[data] = _split_all(data, data.labels)
    whole, in_turns = _known[data]
    if train_size is None:
        return whole
    if train_size > len(whole.train):
        raise InputError(
            f"Training on {train_size:,} images is more than the {len(whole.train):,} "
            f"that {data.name} has for training."
        )
    return replace(whole, train=in_turns[:train_size])


def _split_all(data: Dataset, labels: Indices) -> tuple[Split, Indices]:
    """The split, and its training examples again with the classes taking turns."""
    own = len(data) - data.test_count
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
    test = np.arange(own, len(data)) if data.test_count else test
    in_turns = train[np.argsort(_rank_in_class(labels[train]), kind="stable")]
    return Split(train, validation, test), in_turns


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
