"""Lines of text as numbers.

NumPy's parser reads a block of lines at a time. A block that it rejects is read again cell by
cell, which either copes or names the line and the cause.
"""

import csv
import io
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Any

import numpy as np
from numpy.typing import NDArray

from core.arrays import Array
from core.data.sources import limits
from core.data.sources.columns import Columns, as_number
from core.data.sources.pixels import compact
from core.errors import InputError

_MOST_COLUMNS = 70_000  # the largest picture, with room to spare
_LONGEST_LINE = 2_000_000
_BLOCK_CELLS = 500_000
FILLER = " \t\n,;|`"  # a line of nothing else is blank

Line = tuple[int, str]


def read_lines(name: str, stream: io.BufferedReader) -> Iterator[Line]:
    """The lines that aren't blank, each with the number that an editor shows."""
    text = io.TextIOWrapper(stream, encoding="utf-8-sig")
    try:
        for number, line in enumerate(iter(lambda: text.readline(_LONGEST_LINE + 1), ""), start=1):
            limits.check(name, len(line), _LONGEST_LINE, "characters in a line")
            limits.check_size(name, number, 3 * limits.MAX_EXAMPLES, "lines")
            if line.strip(FILLER + '"'):
                yield number, line.rstrip("\n")
    except UnicodeDecodeError as error:
        raise InputError(f"{name} is not UTF-8 text. Save the table as “CSV UTF-8”.") from error


def separator_of(lines: list[str]) -> str:
    """Commas come late, since they may be decimal commas. A space stands for any run of spaces."""
    for separator in ";|\t,":
        if any(line.count(separator) >= limits.MIN_SIDE**2 - 1 for line in lines):
            return separator
    return "," if lines and "," in lines[-1] and " " not in lines[-1] else " "


def cells_of(name: str, line: Line, separator: str) -> list[str]:
    """Without the empty cells at the end."""
    number, text = line
    text = text.strip() if separator == " " else text
    try:
        row = next(csv.reader([text], delimiter=separator, skipinitialspace=True))
    except csv.Error as error:
        raise InputError(f"{name}, line {number:,}: {error}.") from error
    limits.check(name, len(row), _MOST_COLUMNS, "columns")
    cells = [cell.strip() for cell in row]
    while cells and not cells[-1]:
        cells.pop()
    return cells


@dataclass(frozen=True)
class Parser:
    name: str
    separator: str
    columns: Columns

    def read(self, lines: Iterator[Line]) -> tuple[list[int], Array, NDArray[Any]]:
        """The line numbers, the pixel columns as numbers and the other columns as text."""
        numbers: list[int] = []
        values, texts = [], []
        while block := list(islice(lines, max(1, _BLOCK_CELLS // self.columns.width))):
            numbers += [number for number, _ in block]
            limits.check_pictures(self.name, len(numbers), len(numbers) * len(self.columns.pixels))
            try:
                block_values, block_texts = self._quickly([text for _, text in block])
            except ValueError:
                block_values, block_texts = self._cell_by_cell(block)
            values.append(compact(block_values))
            texts.append(block_texts)
        return numbers, np.concatenate(values), np.concatenate(texts)

    def _quickly(self, lines: list[str]) -> tuple[Array, NDArray[Any]]:
        columns, separator = self.columns, self.separator
        if separator == " ":
            lines, separator = ["\t".join(line.split()) for line in lines], "\t"
        if separator != "," and any(re.search(r",\d", line) for line in lines):
            lines = [line.replace(",", ".") for line in lines]
        # Padding lets a row end with empty cells or without. Two cells past the end must be empty.
        padding = separator * (len(columns.texts) + 2)
        texts = [*columns.texts, columns.width, columns.width + 1]
        table = np.loadtxt(
            [line + padding for line in lines],
            dtype=[("pixels", "f4", (len(columns.pixels),)), ("texts", "O", (len(texts),))],
            usecols=columns.pixels + texts,
            delimiter=separator,
            quotechar='"',
            comments=None,
            ndmin=1,
        )
        if len(table) != len(lines) or (table["texts"][:, -2:] != "").any():
            raise ValueError("a quote is left open, or a row is too long")
        return table["pixels"].copy(), table["texts"][:, :-2].copy()

    def _cell_by_cell(self, block: list[Line]) -> tuple[Array, NDArray[Any]]:
        columns = self.columns
        values, texts = [], []
        for line in block:
            where = f"{self.name}, line {line[0]:,}"
            cells = cells_of(self.name, line, self.separator)
            if not max(columns.pixels) < len(cells) <= columns.width:
                raise InputError(
                    f"{where}: there are {len(cells):,} values, but the table"
                    f" has {columns.width:,} columns."
                )
            cells += [""] * (columns.width - len(cells))
            numbers = [as_number(cells[column]) for column in columns.pixels]
            if None in numbers:
                column = columns.pixels[numbers.index(None)]
                cause = f"“{cells[column][:30]}” is not a number" if cells[column] else "no value"
                raise InputError(f"{where}, column {column + 1:,}: {cause}.")
            values.append(numbers)
            texts.append([cells[column] for column in columns.texts])
        with np.errstate(over="ignore"):
            return np.array(values, np.float32), np.array(texts, object)
