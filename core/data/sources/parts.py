"""What every reader returns, and how such parts become one `Dataset`."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from core.arrays import Indices, Pixels
from core.data.dataset import DIGITS, Dataset
from core.data.sources import limits
from core.data.sources.names import Role, natural_order
from core.errors import InputError


@dataclass(frozen=True)
class Part:
    """A training, validation or test set."""

    name: str
    role: Role
    images: Pixels
    """(count, side, side)"""
    labels: NDArray[Any] | None
    """(count,) whole numbers or text."""


def join(name: str, parts: Sequence[Part]) -> Dataset:
    """Training and validation examples first, the test set last."""
    # Kaggle's test.csv has no labels, and a data set has them for every example or for none.
    labelled = [part for part in parts if part.labels is not None]
    if labelled and len(labelled) < len(parts):
        if all(part.role is Role.TEST for part in labelled):
            raise InputError(f"In {name}, the test set has labels and the training set has none.")
        left_out = ", ".join(part.name for part in parts if part.labels is None)
        name = f"{name}, without {left_out} (no labels)"
    parts = sorted(labelled or parts, key=lambda part: part.role)

    if len({part.images.shape[1:] for part in parts}) > 1:
        sizes = ", ".join("{} has {}×{}".format(p.name, *p.images.shape[1:]) for p in parts)
        raise InputError(f"The pictures must have one size, but {sizes}.")
    count = sum(len(part.images) for part in parts)
    limits.check_pictures(name, count, sum(part.images.size for part in parts))
    images = np.concatenate([part.images for part in parts])
    if not labelled:
        return Dataset(name, images, None)

    labels, class_names = _classes(name, [p.labels for p in parts if p.labels is not None])
    test_count = sum(len(part.images) for part in parts if part.role is Role.TEST)
    return Dataset(name, images, labels, class_names, test_count if test_count < count else 0)


def several(source: str, names: Sequence[str]) -> InputError:
    shown = ", ".join(names[:4]) + (", …" if len(names) > 4 else "")
    return InputError(
        f"{source} holds several data sets ({shown}). Give one, or name them train and test."
    )


def _classes(name: str, labels: list[NDArray[Any]]) -> tuple[Indices, tuple[str, ...]]:
    """Digits keep their value. Other labels are numbered in their natural order."""
    texts = [str(label) for part in labels for label in part.tolist()]
    found = set(texts)
    limits.check(name, len(found), limits.MAX_CLASSES, "classes")
    names = DIGITS if found <= set(DIGITS) else tuple(sorted(sorted(found), key=_class_order))
    positions = {text: position for position, text in enumerate(names)}
    return np.array([positions[text] for text in texts], np.int64), names


def _class_order(name: str) -> tuple[bool, list[str | int]]:
    return not name.startswith("-"), natural_order(name)  # −1 comes before +1
