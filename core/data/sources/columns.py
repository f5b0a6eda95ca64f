"""Where a table's header is, and what it says about the columns."""

import math
import re
from collections import Counter
from dataclasses import dataclass

from core.data.sources import limits
from core.data.sources.names import means_labels, natural_order, words
from core.data.sources.pixels import square_side
from core.errors import InputError

Row = list[str]

_NOT_A_LABEL = re.compile(r"unnamed \d+|.*\b(id|idx|index|row|file|filename|path|split|usage)")


@dataclass(frozen=True)
class Columns:
    width: int
    pixels: list[int]
    """Read as numbers, in the order of the picture's rows."""
    texts: list[int]
    """Read as text."""
    label: int | None = None
    undecided: bool = False
    """Only the values can tell which of `texts` is a label, an index or a corner pixel."""


def as_number(cell: str) -> float | None:
    try:
        number = float(cell.replace(",", "."))
    except ValueError:
        return None
    return number if math.isfinite(number) else None


def find_header(name: str, rows: list[Row]) -> tuple[Row | None, int]:
    """The column names, if any, and the position of the first row of data."""
    if not rows:
        raise InputError(f"{name} is empty.")
    start = next((position for position, row in enumerate(rows) if _is_data(row)), None)
    # Titles, group names and units have few different cells, and a header has many.
    header = max(rows[:start], key=lambda row: len(set(row)), default=[])
    is_header = len(set(header)) >= limits.MIN_SIDE**2 and len(header) > len(rows[start or 0]) / 2
    if start is None:
        raise InputError(f"{name} has no rows of pixel values. We need a picture on each line.")
    return header if is_header and not _is_renamed_row(header) else None, start


def plan_columns(name: str, header: Row | None, rows: list[Row]) -> Columns:
    width = Counter(map(len, rows)).most_common(1)[0][0]
    if header is None:
        return _unnamed(name, list(range(width)), width)
    header = [header[0].lstrip("#% "), *header[1:]]
    if width == len(header) + 1 and len({row[0] for row in rows if row}) == len(rows) > 10:
        header = ["", *header]  # R writes no name above its row names

    # Pixel names differ in their numbers only: pixel0, pixel1, … or 1x1, 1x2, …
    patterns = [re.sub(r"\d+", "#", cell.casefold()) for cell in header]
    commonest, count = Counter(patterns).most_common(1)[0]
    is_numbered = "#" in commonest and count > len(header) / 2
    others = [
        column
        for column, cell in enumerate(header)
        if cell and not _NOT_A_LABEL.fullmatch(words(cell))
    ]
    if is_numbered:
        pixels = [column for column, pattern in enumerate(patterns) if pattern == commonest]
        pixels.sort(key=lambda column: natural_order(header[column]))
    else:
        pixels = [c for c in others if len(header[c]) == 1 or not means_labels(header[c])]
    others = sorted(set(others) - set(pixels))

    labels = [column for column in others if means_labels(header[column])]
    if not labels and not square_side(len(pixels)):
        return _unnamed(name, sorted(pixels), len(header))
    if not square_side(len(pixels)):
        raise _not_square(name, f"{len(pixels):,} pixel columns")
    labels = [c for c in labels if header[c].casefold() == "label"] or labels or others
    if len(labels) > 1:
        found = " or ".join(f"“{header[column][:30]}”" for column in labels[:3])
        raise InputError(f"{name}: the labels could be in {found}. Name their column “label”.")
    texts = sorted(set(range(len(header))) - set(pixels))
    return Columns(len(header), pixels, texts, label=labels[0] if labels else None)


def _unnamed(name: str, columns: list[int], width: int) -> Columns:
    """A square of pixels, with perhaps an index before it and a label on either side."""
    spare = next((spare for spare in range(3) if square_side(len(columns) - spare)), None)
    if spare is None:
        raise _not_square(name, f"{len(columns):,} columns")
    first = max(spare, 1)
    return Columns(width, columns[first:-1], [*columns[:first], columns[-1]], undecided=True)


def _is_data(row: Row) -> bool:
    numbers = [number for cell in row if (number := as_number(cell)) is not None]
    if len(numbers) < 3 or 2 * len(numbers) <= sum(map(bool, row)):
        return False
    # A numbered header counts up. If pandas joined labels to it, they have a 0 of their own.
    count = len(numbers)
    numbered = (
        [*range(count)],
        [*range(1, count + 1)],
        [0, *range(count - 1)],
        [*range(count - 1), 0],
    )
    return numbers not in numbered and not _is_renamed_row(row)


def _is_renamed_row(row: Row) -> bool:
    """pandas takes a first row of data for a header, and renames its zeros 0, 0.1, 0.2, …"""
    return {"0.1", "0.9", "0.10", "0.11"} <= set(row)


def _not_square(name: str, found: str) -> InputError:
    return InputError(
        f"{name} has {found}, which make no square picture of {limits.MIN_SIDE} to"
        f" {limits.MAX_SIDE} pixels a side. 28×28 takes 784 columns, and one more for the label."
    )
