"""idx files: one of pictures and one of labels for each set."""

import math
import re

from core.arrays import Pixels
from core.data.idx import idx_shape, parse_idx
from core.data.sources.arrays import check_declared, pair_up
from core.data.sources.files import File
from core.data.sources.parts import Part
from core.errors import InputError

_IDX_NAME = re.compile(r"(ubyte|[-_.]idx\d?|(images|labels)(\.bin)?)( ?\(\d+\))?(\.gz)?$", re.I)
_LONGEST_HEADER = 20


def is_idx(name: str) -> bool:
    return bool(_IDX_NAME.search(name))


def set_of(name: str) -> str:
    """What a file of pictures and its file of labels have in common."""
    return re.sub(r"images?|labels?|idx\d?|ubyte|\.gz$|\W|_", "", name.lower())


def read_idx(source: str, files: list[File]) -> list[Part]:
    return pair_up(source, [(file.name, _read(file)) for file in files])


def _read(file: File) -> Pixels:
    with file.open() as stream:
        start = stream.read(_LONGEST_HEADER)
        shape = idx_shape(start, file.name)
        check_declared(file.name, shape, item_size=1)
        content = start + stream.read(math.prod(shape))
        if stream.read(1):
            raise InputError(f"{file.name} is damaged: it is longer than its header says.")
    return parse_idx(content, file.name)
