"""What the files of Fashion-MNIST and EMNIST don't say themselves."""

import re
from dataclasses import replace

import numpy as np

from core.data.dataset import DIGITS, Dataset
from core.data.sources.files import File
from core.errors import InputError

FASHION_CLASSES = (
    *("T-shirt/top", "Trouser", "Pullover", "Dress", "Coat"),
    *("Sandal", "Shirt", "Sneaker", "Bag", "Ankle boot"),
)
_FASHION_OPENINGS = ([9, 0, 0, 3, 0, 2, 7, 2, 5, 5], [9, 2, 1, 1, 6, 1, 4, 6, 5, 7])
"""The first labels of its training set and of its test set."""

_EMNIST_SPLITS = ("balanced", "digits", "letters", "mnist", "bymerge", "byclass")
_EMNIST = re.compile(rf"(?<![a-z])emnist(?:[-_. ]({'|'.join(_EMNIST_SPLITS)}))?", re.IGNORECASE)


def emnist_split(name: str) -> str | None:
    """The split that a file's name gives, "" for EMNIST without one, and None for other data."""
    match = _EMNIST.search(name)
    return (match[1] or "").lower() if match else None


def one_emnist_split(files: list[File]) -> list[File]:
    """EMNIST's download holds six overlapping data sets. We take the first of our list."""
    found = {emnist_split(file.name) for file in files}
    chosen = next((split for split in _EMNIST_SPLITS if split in found), None)
    return [file for file in files if emnist_split(file.name) in (chosen, None, "")]


def as_emnist(dataset: Dataset, split: str, files: list[File]) -> Dataset:
    """Upright, and with the characters of its mapping file, if that is among the `files`."""
    names = dataset.class_names
    for file in files:
        if is_mapping(file.name) and emnist_split(file.name) in (split, None):
            characters = _read_mapping(file)
            names = tuple(characters.get(name, name) for name in dataset.class_names)
    images = np.ascontiguousarray(dataset.images.transpose(0, 2, 1))
    return replace(dataset, name=f"EMNIST {split}".strip(), images=images, class_names=names)


def is_mapping(name: str) -> bool:
    return name.lower().endswith("mapping.txt")


def with_fashion_names(dataset: Dataset, path: str) -> Dataset:
    """Its files are named like MNIST's, so we go by its first labels or by the folder's name."""
    if dataset.labels is None or dataset.class_names != DIGITS:
        return dataset
    is_named = re.search(r"fashion|(?<![a-z])f[-_]?mnist", path, re.IGNORECASE)
    if is_named or dataset.labels[:10].tolist() in _FASHION_OPENINGS:
        return replace(dataset, class_names=FASHION_CLASSES)
    return dataset


def _read_mapping(file: File) -> dict[str, str]:
    """A line holds a label and its character's code, then perhaps that of the small letter."""
    with file.open() as stream:
        rows = [line.split() for line in stream.read(1 << 16).splitlines() if line.strip()]
    try:
        return {str(int(row[0])): chr(int(row[1])) for row in rows}
    except (ValueError, IndexError, OverflowError) as error:
        raise InputError(f"{file.name} needs a label and a character code on each line.") from error
