"""Text with a picture on each line: CSV, TSV and the like."""

import re
from dataclasses import replace
from itertools import chain, islice
from typing import Any

import numpy as np
from numpy.typing import NDArray

from core.data.sources import limits
from core.data.sources.columns import find_header, plan_columns
from core.data.sources.files import File
from core.data.sources.labels import clean_labels, find_label
from core.data.sources.lines import FILLER, Parser, cells_of, read_lines, separator_of
from core.data.sources.names import Role, means_labels, role_of
from core.data.sources.parts import Part, several
from core.data.sources.pixels import as_pixels, square_side
from core.errors import InputError

_SUFFIXES = (".csv", ".tsv", ".txt", ".tab", ".dat", ".data", ".train", ".test")
_HEAD_LINES = 40  # the table starts within so many lines that aren't blank


def tables_among(files: list[File]) -> list[File]:
    """The tables of pixels and, with them, tables of labels. A README or a manifest is neither."""
    texts = [file for file in files if file.suffix in _SUFFIXES]
    wide = [file for file in texts if _is_wide(file)]
    # A train.csv that is empty or unreadable must be reported, and not passed over.
    roles = {None, *map(_role, wide)}
    narrow = [file for file in texts if file not in wide and file.suffix != ".txt"]
    needed = [file for file in narrow if means_labels(file.name) or role_of(file.name) not in roles]
    return wide + needed if wide else []


def read_tables(source: str, files: list[File]) -> list[Part]:
    parts = []
    for role in Role:
        own = [file for file in files if _role(file) is role]
        lists = [file for file in own[1:] if not _is_wide(file)]
        if len(own) - len(lists) > 1 or len(lists) > 1:
            raise several(source, [file.name for file in own])
        if own:
            part = _read_table(own[0], role)
            if lists and part.labels is None:
                part = replace(part, labels=_read_labels(lists[0], len(part.images)))
            parts.append(part)
    return parts


def _role(file: File) -> Role:
    return role_of(file.name) or Role.TRAIN


def _is_wide(file: File) -> bool:
    with file.open() as stream:
        lines = stream.read(1 << 16).decode(errors="replace").splitlines()[:_HEAD_LINES]
    return any(len(re.findall(r"\d[\"\s]*[,;|\s]", line)) >= limits.MIN_SIDE**2 for line in lines)


def _read_labels(file: File, count: int) -> NDArray[Any] | None:
    """A label at the end of each line, perhaps below a header."""
    with file.open() as stream:
        lines = list(islice(read_lines(file.name, stream), count + 2))
    if len(lines) - count not in (0, 1):
        raise InputError(f"{file.name} must have a line for each of the {count:,} pictures.")
    lines = lines[-count:]
    cells = np.array([re.split(r"[,;\t]", text.strip(FILLER))[-1] for _, text in lines], object)
    return clean_labels(cells, lambda row: f"{file.name}, line {lines[row][0]:,}")


def _read_table(file: File, role: Role) -> Part:
    with file.open() as stream:
        lines = read_lines(file.name, stream)
        head = list(islice(lines, _HEAD_LINES))
        separator = separator_of([text for _, text in head])
        rows = [cells_of(file.name, line, separator) for line in head]
        header, start = find_header(file.name, rows)
        parser = Parser(file.name, separator, plan_columns(file.name, header, rows[start:]))
        file.check_unpacked_size()
        numbers, values, texts = parser.read(chain(head[start:], lines))

    def locate(row: int) -> str:
        return f"{file.name}, line {numbers[row]:,}"

    columns, labels = parser.columns, None
    if columns.undecided:
        values, labels = find_label(file.name, values, texts, locate)
    elif columns.label is not None:
        labels = texts[:, columns.texts.index(columns.label)]
    side = square_side(values.shape[1]) or 0
    images = as_pixels(values.reshape(len(values), side, side), locate)
    labels = None if labels is None else clean_labels(labels, locate)
    return Part(file.name, role, images, labels)
