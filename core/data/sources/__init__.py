"""Users' own data, from a path or from uploaded files. `docs/data.md` lists the forms.

files → the ones that hold the data → a `Part` for each of train and test → one `Dataset`
"""

import hashlib
import os
import re
from collections.abc import Iterable, Mapping
from itertools import islice
from pathlib import Path

from core.data.dataset import Dataset
from core.data.sources import limits, relatives
from core.data.sources.files import File, Reading, in_memory, on_disk, unpacked
from core.data.sources.idx import is_idx, read_idx, set_of
from core.data.sources.mat import read_mat
from core.data.sources.names import within
from core.data.sources.npy import read_npy
from core.data.sources.parts import Part, join, several
from core.data.sources.pictures import is_picture, read_pictures
from core.data.sources.table import read_tables, tables_among
from core.errors import InputError

__all__ = ["read_dataset", "read_upload"]

_ADVICE = {
    (".xlsx", ".xls", ".ods", ".parquet", ".json"): "Save the table as CSV.",
    (".pkl", ".pickle", ".pt", ".pth"): "Pickles can run code. Save the arrays with numpy.savez.",
    (".tar", ".tgz", ".7z", ".rar", ".bz2", ".xz"): "Unpack it, or pack it as a zip.",
    (".h5", ".hdf5"): "Save the arrays with numpy.savez.",
    (".digits",): "That is a saved run: open it under My runs, or give it to --model.",
}


def read_dataset(path: Path | str) -> Dataset:
    """The data in a file or a folder, at the size at which it is stored."""
    if not os.path.exists(path):  # noqa: PTH110 (Path.exists raises on an overlong name)
        raise InputError(f"There is no file or folder {path}.")
    path = Path(os.path.abspath(path))  # noqa: PTH100 (a link keeps the name that the user sees)
    paths, root = [path], path.parent
    if path.is_file():
        paths += _companions(path)
        if is_idx(path.name):
            root = root.parent  # only the folder's name tells MNIST's relatives apart
    with Reading() as reading:
        return _read(path.name, on_disk(paths, root, reading))


def read_upload(files: Mapping[str, bytes]) -> Dataset:
    """The data in one or several files, given as name and content."""
    name = ", ".join(islice(files, 2)) + (", …" if len(files) > 2 else "")
    with Reading() as reading:
        return _read(name or "The upload", in_memory(files, reading))


def _companions(path: Path) -> list[Path]:
    """The other half of an idx pair, and EMNIST's mapping files."""

    def belongs(name: str) -> bool:
        if relatives.is_mapping(name):
            return relatives.emnist_split(name) == relatives.emnist_split(path.name) is not None
        return is_idx(path.name) and is_idx(name) and set_of(name) == set_of(path.name)

    return [other for other in path.parent.glob("[!.]*") if other != path and belongs(other.name)]


def _read(name: str, given: Iterable[File]) -> Dataset:
    files = list(islice((f for file in given for f in unpacked(file)), limits.MAX_EXAMPLES + 1))
    limits.check_size(name, len(files), limits.MAX_EXAMPLES, "files")
    used, parts = _read_parts(name, relatives.one_emnist_split(files))
    dataset = join(name, parts)

    file = used[0]
    split = relatives.emnist_split(file.name)
    folder = file.path.parent.name
    if split is None and is_idx(file.name) and folder.lower().startswith("emnist"):
        split = relatives.emnist_split(folder)
    if split is not None and not is_picture(file):
        return relatives.as_emnist(dataset, split, files)
    return relatives.with_fashion_names(dataset, str(file.path))


def _read_parts(name: str, files: list[File]) -> tuple[list[File], list[Part]]:
    """Downloads often hold the same data in two forms. The first form that we find is read."""
    for matches, read in (
        (lambda file: is_idx(file.name), read_idx),
        (lambda file: file.suffix == ".npy", read_npy),
        (lambda file: file.suffix == ".mat", read_mat),
    ):
        if used := _without_copies(name, [file for file in files if matches(file)]):
            return used, read(name, used)
    if used := _without_copies(name, tables_among(files)):
        return used, read_tables(name, used)
    if used := [file for file in files if is_picture(file)]:
        return used, read_pictures(name, used)
    if len(files) != 1:
        raise InputError(f"{name} holds no idx, CSV, .npz or .mat files, and no pictures.")

    for suffixes, advice in _ADVICE.items():
        if files[0].suffix in suffixes:
            raise InputError(f"We can't read {files[0].suffix} files as data. {advice}")
    with files[0].open() as stream:
        starts_like_idx = stream.read(3) == b"\0\0\x08"
    return files, (read_idx if starts_like_idx else read_tables)(name, files)


def _without_copies(source: str, files: list[File]) -> list[File]:
    """A file may be there gzipped and unpacked, or named with dots and with dashes."""
    kept: dict[str, File] = {}
    for file in files:
        name = within(file.archive_name, file.plain_name)
        first = kept.setdefault(re.sub(r"\W", "-", name), file)
        if first is not file and _digest(first) != _digest(file):
            raise several(source, [str(first.path), str(file.path)])
    return list(kept.values())


def _digest(file: File) -> bytes:
    with file.open() as stream:
        return hashlib.file_digest(stream, "sha256").digest()
