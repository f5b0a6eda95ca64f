"""A table's labels: which column holds them when no header says so, and whether they are sound."""

import re
from collections import Counter
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from core.arrays import Array
from core.data.sources.columns import as_number
from core.data.sources.pixels import compact, square_side
from core.errors import InputError

Texts = NDArray[Any]
Locate = Callable[[int], str]

_MISSING = re.compile(r"|NA|NULL|(?i:nan|#?n/a|<na>|[-+]?inf(inity)?|#.+[!?])")
_LONGEST_ALPHABET = 26  # more rows than this, all different, are an index and no labels
_FIX = "Add a header line that names the label column “label”."


def find_label(name: str, inner: Array, ends: Texts, locate: Locate) -> tuple[Array, Texts | None]:
    """All the pixels and the labels, from the `inner` columns and those at the two `ends`.

    A corner pixel takes much the same values as the pixel beside it, and a label doesn't.
    """
    starts_with_index = len(set(ends[:, 0])) == len(ends)
    if ends.shape[1] == 3 and not starts_with_index:
        raise InputError(f"{name} has two columns too many for a square picture. {_FIX}")
    first, last = _numbers(ends[:, -2]), _numbers(ends[:, -1])
    odd_first, odd_last = _distance(first, inner[:, 0]), _distance(last, inner[:, -1])

    if square_side(inner.shape[1] + 2):
        if len(inner) > 2 and odd_first > 0.6 and np.ptp(inner[:, 0]) == 0:
            raise InputError(f"{name} seems to start with labels, and is one pixel column short.")
        pixels = [_corner(first, "first", locate), inner, _corner(last, "last", locate)]
        return np.column_stack(pixels), None
    if abs(odd_first - odd_last) <= min(0.3, min(odd_first, odd_last) + 0.05):
        raise InputError(f"{name}: the label could be the first column or the last. {_FIX}")
    if odd_last > odd_first:
        return np.column_stack([_corner(first, "first", locate), inner]), ends[:, -1]
    is_index = ends.shape[1] == 2 and starts_with_index and len(ends) > _LONGEST_ALPHABET
    labels = None if is_index else ends[:, -2]
    return np.column_stack([inner, _corner(last, "last", locate)]), labels


def clean_labels(cells: Texts, locate: Locate) -> Texts | None:
    """`7`, `7.0` and `7e0` are one class. A column with no label at all gives None."""
    counts = Counter(cells.tolist())
    if all(cell.strip() == "?" or _MISSING.fullmatch(cell.strip()) for cell in counts):
        return None
    numbers = {cell: as_number(cell) for cell in counts}
    words = sum(count for cell, count in counts.items() if numbers[cell] is None)
    names = {}
    for cell, number in numbers.items():
        names[cell] = cell.strip().strip('"') if number is None else str(round(number))
        if _MISSING.fullmatch(names[cell]):
            cause = "the label is missing"
        elif number is not None and number != round(number):
            cause = f"the label {number:g} is not a whole number"
        elif number is None and counts[cell] == 1 and words < max(2, len(cells) / 20) < len(cells):
            cause = f"the label “{names[cell][:30]}” is not a number, and the others are"
        else:
            continue
        raise InputError(f"{locate(cells.tolist().index(cell))}: {cause}.")
    return np.array([names[cell] for cell in cells], object)


def _numbers(cells: Texts) -> Array:
    """NaN for anything else."""
    numbers = {cell: as_number(cell.strip().strip('"')) for cell in set(cells)}
    with np.errstate(over="ignore"):
        return np.array([numbers[cell] for cell in cells], np.float32)


def _distance(one: Array, other: Array) -> float:
    """The Kolmogorov–Smirnov distance: 0 for the same values in any order, up to 1."""
    values = np.concatenate([one, other])
    below = [np.searchsorted(np.sort(column), values, "right") for column in (one, other)]
    return float(np.abs(below[0] - below[1]).max() / len(one))


def _corner(values: Array, which: str, locate: Locate) -> Array:
    if (is_missing := np.isnan(values)).any():
        row = int(is_missing.argmax())
        raise InputError(f"{locate(row)}: the {which} pixel is missing or is not a number.")
    return compact(values)
