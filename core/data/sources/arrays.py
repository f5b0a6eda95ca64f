"""Pictures and labels among named arrays, which is what idx, NumPy and MATLAB files hold."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from core.arrays import SIDE, Array, Shape
from core.data.sources import limits
from core.data.sources.names import Role, means_labels, role_of
from core.data.sources.parts import Part, several
from core.data.sources.pixels import as_pixels, square_side
from core.errors import InputError

Named = tuple[str, NDArray[Any]]


def check_declared(name: str, shape: Shape, item_size: int) -> None:
    """Refuses an array by its header, before any memory is set aside for it."""
    limits.check_pictures(name, max(shape, default=0), math.prod(shape))
    if len(shape) > 2:
        limits.check(name, sorted(shape)[-2], limits.MAX_SIDE, "pixels a side")
    limits.check_size(name, math.prod(shape) * item_size, limits.MAX_BYTES, "bytes when unpacked")


def pair_up(source: str, arrays: Sequence[Named]) -> list[Part]:
    """A part for each role that has an array of pictures."""
    parts = []
    for role in Role:
        own = [named for named in arrays if (role_of(named[0]) or Role.TRAIN) is role]
        labels = [(name, array) for name, array in own if means_labels(name) and array.ndim]
        others = [(name, array) for name, array in own if not means_labels(name)]
        if not (pictures := [named for named in others if _may_be_pictures(named[1])]):
            if labels and role_of(labels[0][0]) is not None:
                raise InputError(f"{labels[0][0]} holds labels, but their pictures are missing.")
            continue
        if len(pictures) > 1:
            raise several(source, [name for name, _ in pictures])
        shape = pictures[0][1].shape
        labels = labels or [n for n in others if n[1].squeeze().ndim == 1 and n[1].size in shape]
        if len(labels) > 1:  # such as a list of the classes, beside the labels
            labels = [named for named in labels if max(named[1].shape) in shape] or labels
        if len(labels) > 1:
            raise several(source, [name for name, _ in labels])
        parts.append(_part(role, pictures[0], labels[0] if labels else None))
    if not parts:
        found = ", ".join(f"{name} {array.shape}" for name, array in arrays[:6]) or "nothing"
        raise InputError(f"{source} has no array of pictures. It holds {found}.")
    return parts


def _may_be_pictures(array: NDArray[Any]) -> bool:
    is_large = array.squeeze().ndim >= 2 and array.size >= limits.MIN_SIDE**2
    return array.dtype.kind in "buif" and (is_large or array.shape == (1, SIDE * SIDE))


def _part(role: Role, pictures: Named, named_labels: Named | None) -> Part:
    name, values = pictures
    labels = _as_labels(*named_labels) if named_labels else None
    values = _as_squares(name, values, None if labels is None else len(labels))
    if labels is not None and len(labels) != len(values):
        raise InputError(
            f"{name} has {len(values):,} pictures, but there are {len(labels):,} labels."
        )
    limits.check_pictures(name, len(values), values.size)
    return Part(name, role, as_pixels(values, lambda i: f"{name}, picture {i + 1:,}"), labels)


def _as_squares(name: str, values: Array, count: int | None) -> Array:
    """(count, side, side), from flat or square pictures along the first axis or the last."""
    shape = values.shape
    if values.ndim == 4 and 1 in shape[1:]:  # one grey channel
        values = values.squeeze(shape.index(1, 1))
    readings = [
        each
        for each in (values, np.moveaxis(values, -1, 0))
        if each.ndim <= 3 and len(set(each.shape[1:])) == 1 and square_side(each[0].size)
    ]
    if not readings:
        raise InputError(
            f"{name} has the shape {shape}, but we need grey, square pictures"
            f" of {limits.MIN_SIDE} to {limits.MAX_SIDE} pixels a side."
        )
    best = max(readings, key=lambda each: (len(each) == count, each[0].size == SIDE * SIDE))
    side = math.isqrt(best[0].size)
    return best.reshape(len(best), side, side)


def _as_labels(name: str, labels: NDArray[Any]) -> NDArray[Any]:
    labels = np.atleast_1d(labels.squeeze())
    if labels.dtype.kind == "S":
        return _as_labels(name, np.strings.decode(labels, errors="replace"))
    if labels.dtype.kind == "U" and labels.ndim == 1:
        return np.asarray(np.strings.strip(labels))
    if labels.dtype.kind in "buif":
        if labels.ndim == 1 and (np.isfinite(labels) & (labels == np.trunc(labels))).all():
            return labels.astype(np.int64)
        if labels.ndim == 2 and np.isin(labels, (0, 1)).all():
            for axis in (1, 0):
                if (labels.sum(axis) == 1).all():
                    return np.asarray(labels.argmax(axis))
    raise InputError(f"{name} must hold a whole number, a word or a one-hot row for each picture.")
