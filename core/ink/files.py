"""The drawings in a file: one in a picture, and one on each line of a `.jsonl` file."""

import io
import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from core.errors import InputError
from core.ink.glyphs import Glyph, glyphs_of_picture, glyphs_of_strokes

STROKE_SUFFIXES = (".jsonl", ".ndjson", ".json")
MAX_BYTES = 400_000_000


def drawings_in(path: Path) -> Iterator[tuple[str, list[Glyph]]]:
    """Each drawing's source, such as "a.png" or "b.jsonl:12", and its glyphs.

    Bad lines are reported last, in one InputError, so that they cost no other line its answer.
    """
    try:
        content = _read(path)
        if path.suffix.lower() in STROKE_SUFFIXES:
            yield from ((f"{path}:{number}", glyphs) for number, glyphs in _lines(content))
        else:
            yield str(path), glyphs_of_picture(content)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def _read(path: Path) -> bytes:
    try:
        if path.stat().st_size > MAX_BYTES:
            raise InputError(f"The file is larger than the limit of {MAX_BYTES // 10**6} MB.")
        with path.open("rb") as file:
            return file.read(MAX_BYTES)
    except OSError as error:
        raise InputError(f"{error.strerror}.") from None


def _lines(content: bytes) -> Iterator[tuple[int, list[Glyph]]]:
    text = content.decode(json.detect_encoding(content), "replace")
    if not text.strip():
        raise InputError("The file is empty.")
    first_problem, bad = "", 0
    for number, line in enumerate(io.StringIO(text, newline=None), 1):
        try:
            if line.strip():
                yield number, glyphs_of_strokes(_strokes(line))
        except InputError as error:
            first_problem, bad = first_problem or f"Line {number}: {error}", bad + 1
    if bad:
        raise InputError(first_problem + f" {bad:,} lines were left out." * (bad > 1))


def _strokes(line: str) -> Any:
    record, fault = None, ""
    try:
        record = json.loads(line.rstrip())
    except json.JSONDecodeError as error:
        fault = f"The JSON breaks at character {error.colno:,}. "
    except ValueError, RecursionError:
        pass
    fields = (
        {key.lower(): value for key, value in record.items()} if isinstance(record, dict) else {}
    )
    if "strokes" not in fields:
        raise InputError(fault + 'Each line must be like {"strokes": [[[x, y], [x, y], …], …]}.')
    return fields["strokes"]
