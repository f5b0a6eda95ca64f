"""Data sets as files that the server and every worker map into memory, so each is held once."""

import tempfile
import uuid
import weakref
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from core.data.dataset import Dataset
from core.errors import InputError

_IMAGES, _LABELS = ".npy", ".labels.npy"


class Ticket(NamedTuple):
    """All that a worker needs to open a shelved data set."""

    path: Path
    name: str
    class_names: tuple[str, ...]
    test_count: int


class Shelf:
    def __init__(self) -> None:
        self._folder = tempfile.TemporaryDirectory(
            prefix="digit-playground-", ignore_cleanup_errors=True
        )
        self.path = Path(self._folder.name)
        self._tickets: weakref.WeakKeyDictionary[Dataset, Ticket] = weakref.WeakKeyDictionary()

    def put(self, data: Dataset) -> Dataset:
        """The same data at 28×28, backed by a file that lasts as long as it is in use."""
        if data in self._tickets:
            return data
        path = self.path / uuid.uuid4().hex
        try:
            np.save(path.with_suffix(_IMAGES), data.resized().images)
            if data.labels is not None:
                np.save(path.with_suffix(_LABELS), data.labels)
        except OSError as error:
            _remove(path)
            raise InputError(f"Can't store {data.name}. Is the disk full? ({error})") from None
        shelved = replace(data, images=_mapped(path))
        self._tickets[shelved] = Ticket(path, data.name, data.class_names, data.test_count)
        weakref.finalize(shelved, _remove, path)
        return shelved

    def examples(self) -> int:
        """In all the data sets that are still in use, if only by an old run."""
        return sum(len(data) for ref in self._tickets.keyrefs() if (data := ref()))

    def ticket(self, data: Dataset) -> Ticket:
        return self._tickets[data]

    def close(self) -> None:
        self._folder.cleanup()


_taken: dict[Ticket, Dataset] = {}


def take(ticket: Ticket) -> Dataset:
    """Open a data set in a worker, and let go of removed ones: a mapped file keeps its space."""
    if ticket not in _taken:
        for gone in [old for old in _taken if not old.path.with_suffix(_LABELS).exists()]:
            del _taken[gone]
        images, labels = _mapped(ticket.path), np.load(ticket.path.with_suffix(_LABELS))
        _taken[ticket] = Dataset(ticket.name, images, labels, ticket.class_names, ticket.test_count)
    return _taken[ticket]


def _mapped(path: Path) -> np.ndarray:
    return np.asarray(np.load(path.with_suffix(_IMAGES), mmap_mode="r"))


def _remove(path: Path) -> None:
    for suffix in _IMAGES, _LABELS:
        with suppress(OSError):  # Windows keeps a file while a worker still maps it
            path.with_suffix(suffix).unlink()
