"""MATLAB's .mat files, up to version 7."""

import io
import re
import struct
import zlib

import numpy as np

from core.data.sources.arrays import Named, check_declared, pair_up
from core.data.sources.files import File
from core.data.sources.names import within
from core.data.sources.parts import Part
from core.errors import InputError

_NUMBERS = re.compile(r"double|single|logical|u?int\d+")
_ONE_CLASS = re.compile(r"(train|test)(\d+)")
_COMPRESSED = 15
_MNIST_COUNT, _MNIST_TRAIN = 70_000, 60_000


def read_mat(source: str, files: list[File]) -> list[Part]:
    named = []
    for file in files:
        arrays = _read(file)
        arrays = _stack_classes(source, arrays) or _split_mldata(arrays) or arrays
        named += [(within(file.name, name), array) for name, array in arrays]
    return pair_up(source, named)


def _read(file: File) -> list[Named]:
    from scipy.io import loadmat, whosmat

    with file.open() as stream:
        start = stream.read(128)
        if start.startswith((b"MATLAB 7.3", b"\x89HDF")):
            raise InputError(
                f"{file.name} is in MATLAB's v7.3 format. Save it again with save(name, '-v7')."
            )
        if not start.endswith((b"\x01IM", b"\x00MI")):
            raise InputError(f"{file.name} is not a MATLAB file. Save it with save(name, '-v7').")
        content = start + stream.read()
    try:
        file.reading.spend(file.name, _unpacked_size(content))
        listed = [entry for entry in whosmat(io.BytesIO(content)) if _NUMBERS.fullmatch(entry[2])]
        for _, shape, _ in listed:
            check_declared(file.name, shape, item_size=1)
        arrays = loadmat(io.BytesIO(content), variable_names=[name for name, _, _ in listed])
        return [(name, np.asarray(arrays[name])) for name, _, _ in listed]
    except InputError:
        raise
    except Exception as error:  # SciPy raises a dozen kinds for a damaged file
        raise InputError(f"{file.name} is damaged or cut short. Copy it again.") from error


def _unpacked_size(content: bytes) -> int:
    """Each variable starts with its type and its size, and so does what a compressed one holds."""
    tag = struct.Struct("<II" if content[126:128] == b"IM" else ">II")
    position, total = 128, 0
    while position < len(content):
        kind, size = tag.unpack_from(content, position)
        position += tag.size
        if kind == _COMPRESSED:
            inner = zlib.decompressobj().decompress(content[position : position + 1024], tag.size)
            total += tag.unpack(inner)[1]
        position += size
    return total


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
