"""MATLAB's .mat files, versions 5 to 7.

`scipy.io.loadmat` would do, but a damaged file can crash it, and the whole app with it.
"""

import re
import struct
import zlib
from collections.abc import Iterator
from itertools import islice

import numpy as np

from core.arrays import Array
from core.data.sources.arrays import Named, check_declared, pair_up
from core.data.sources.files import File, damaged
from core.data.sources.names import means_labels, within
from core.data.sources.parts import Part
from core.errors import InputError

_ONE_CLASS = re.compile(r"(train|test)(\d+)")
_COMPRESSED, _COMPLEX, _NUMBER_CLASSES, _OBJECT = 15, 0x800, range(6, 16), 17
_TYPES = {
    1: "i1",
    2: "u1",
    3: "i2",
    4: "u2",
    5: "i4",
    6: "u4",
    7: "f4",
    9: "f8",
    12: "i8",
    13: "u8",
}
_MNIST_COUNT, _MNIST_TRAIN = 70_000, 60_000


def read_mat(source: str, files: list[File]) -> list[Part]:
    named = []
    for file in files:
        arrays = _read(file)
        arrays = _stack_classes(source, arrays) or _split_mldata(arrays) or arrays
        named += [(within(file.name, name), array) for name, array in arrays]
    return pair_up(source, named)


def _read(file: File) -> list[Named]:
    with file.open() as stream:
        start = stream.read(128)
        if start.startswith(b"MATLAB 7.3") or b"HDF" in start:
            raise InputError(
                f"{file.name} is in MATLAB's v7.3 format. Save it again with save(name, '-v7')."
            )
        if not start.endswith((b"\x01IM", b"\x00MI")):
            raise InputError(f"{file.name} is not a MATLAB file. Save it with save(name, '-v7').")
        content = memoryview(stream.read())
    order = "<" if start.endswith(b"IM") else ">"
    try:
        variables = [_variable(file, *element, order) for element in _elements(content, order)]
    except InputError:
        raise
    except (ValueError, KeyError, struct.error, zlib.error) as error:
        raise damaged(file.name) from error
    arrays = [(name, array) for name, array in variables if name and array is not None]
    labels = [name for name, _ in variables if means_labels(name)]
    if labels and not any(name in labels for name, _ in arrays):
        raise InputError(f"{file.name}: {labels[0]} must hold numbers. Convert it with grp2idx.")
    return arrays


def _elements(content: memoryview, order: str) -> Iterator[tuple[int, memoryview]]:
    """Each is a type, a size and that many bytes. A tiny one packs all three into 8 bytes."""
    while content:
        kind, size = struct.unpack_from(f"{order}II", content)
        start, end = 8, 8 + size + (0 if kind == _COMPRESSED else -size % 8)
        if kind >> 16:
            kind, size, start, end = kind & 0xFFFF, kind >> 16, 4, 8
        if start + size > len(content):
            raise ValueError("cut short")
        yield kind, content[start : start + size]
        content = content[end:]


def _variable(file: File, kind: int, content: memoryview, order: str) -> tuple[str, Array | None]:
    """Its name, and its real numbers: None for text, cells, structs and the like."""
    if kind == _COMPRESSED:
        _, size = struct.unpack(f"{order}II", zlib.decompressobj().decompress(content[:1024], 8))
        file.reading.spend(file.name, size)
        inflater = zlib.decompressobj()
        content = memoryview(inflater.decompress(content, size + 16))[8:]
        if not inflater.eof:  # the checksum is at the end
            raise ValueError("longer or shorter than it says")
    (_, head), (_, lengths), (_, name), *rest = islice(_elements(content, order), 4)
    (flags,) = struct.unpack_from(f"{order}I", head)
    if flags & 0xFF not in _NUMBER_CLASSES or flags & _COMPLEX:
        is_object = flags & 0xFF == _OBJECT  # it has no shape, so its name comes sooner
        return str(lengths if is_object else name, "ascii"), None
    ((kind, values),) = rest
    shape = tuple(np.frombuffer(lengths, f"{order}u4").tolist())
    check_declared(file.name, shape, item_size=1)
    array = np.frombuffer(values, order + _TYPES[kind]).reshape(shape, order="F")
    return str(name, "ascii"), array


def _stack_classes(source: str, arrays: list[Named]) -> list[Named]:
    """mnist_all.mat has an array for each class: `train0` … `test9`."""
    matches = [(match, array) for name, array in arrays if (match := _ONE_CLASS.fullmatch(name))]
    stacked: list[Named] = []
    for role in ("train", "test"):
        classes = {int(m[2]): array for m, array in matches if m[1] == role and array.size}
        if len({array.shape[1:] for array in classes.values()}) > 1:
            raise InputError(f"The {role} arrays of {source} must all have a picture in each row.")
        if classes:
            labels = np.repeat(list(classes), [len(array) for array in classes.values()])
            stacked += [(role, np.concatenate([*classes.values()])), (f"{role} labels", labels)]
    return stacked


def _split_mldata(arrays: list[Named]) -> list[Named]:
    """mnist-original.mat has a picture in each column: the training set sorted by class, and
    then the test set sorted by class."""
    named = dict(arrays)
    if set(named) != {"data", "label"} or named["data"].shape[1:] != (named["label"].size,):
        return []
    pictures, labels = named["data"].T, named["label"].ravel()
    restarts = np.flatnonzero(labels[1:] < labels[:-1]) + 1
    if len(labels) != _MNIST_COUNT or restarts.tolist() != [_MNIST_TRAIN]:
        return [("data", pictures), ("label", labels)]
    names = ("train data", "test data", "train label", "test label")
    return list(zip(names, np.split(pictures, restarts) + np.split(labels, restarts), strict=True))
