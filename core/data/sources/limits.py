"""How much we read. The largest set in common use, EMNIST ByClass, fits every limit."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from core.errors import InputError

MAX_BYTES = 1_500_000_000
"""Of one file, and of everything unpacked for one data set."""
MAX_EXAMPLES = 1_000_000
MAX_PIXELS = 700_000_000
MAX_CLASSES = 256
MIN_SIDE = 4
MAX_SIDE = 256
MAX_PHOTOS = 20_000
"""Pictures in which the writing has to be found first, which takes far longer than reading."""
MAX_PHOTO_PIXELS = 20_000_000_000


_share = ContextVar("share", default=1.0)


@contextmanager
def reduced_to(share: float) -> Iterator[None]:
    """For a server that many people use, the limits of size shrink to this share."""
    token = _share.set(share)
    try:
        yield
    finally:
        _share.reset(token)


def check_size(name: str, amount: int, limit: int, unit: str) -> None:
    check(name, amount, round(limit * _share.get()), unit)


def check(name: str, amount: int, limit: int, unit: str) -> None:
    if amount > limit:
        raise InputError(f"{name} has more than {limit:,} {unit}, our limit. Use a part of it.")


def check_pictures(name: str, count: int, pixels: int) -> None:
    check_size(name, count, MAX_EXAMPLES, "examples")
    check_size(name, pixels, MAX_PIXELS, "pixels")
