"""Data sets as files that the server and every worker map into memory, so each is held once."""

import tempfile
import uuid
import weakref
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from core.data.dataset import Dataset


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
        np.save(path.with_suffix(".npy"), data.resized().images)
        if data.labels is not None:
            np.save(path.with_suffix(".labels.npy"), data.labels)
        shelved = replace(data, images=_mapped(path))
        self._tickets[shelved] = Ticket(path, data.name, data.class_names, data.test_count)
        weakref.finalize(shelved, _remove, path)
        return shelved

    def ticket(self, data: Dataset) -> Ticket:
        return self._tickets[data]

    def close(self) -> None:
        self._folder.cleanup()


@lru_cache(32)
def take(ticket: Ticket) -> Dataset:
    labels = np.load(ticket.path.with_suffix(".labels.npy"))
    return Dataset(ticket.name, _mapped(ticket.path), labels, ticket.class_names, ticket.test_count)


def _mapped(path: Path) -> np.ndarray:
    return np.asarray(np.load(path.with_suffix(".npy"), mmap_mode="r"))


def _remove(path: Path) -> None:
    for suffix in ".npy", ".labels.npy":
        with suppress(OSError):  # Windows keeps a file while a worker still maps it
            path.with_suffix(suffix).unlink()
