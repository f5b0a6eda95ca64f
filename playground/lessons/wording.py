"""Numbers and names as parts of a sentence."""

from collections.abc import Iterable, Sequence
from statistics import fmean


def listing(items: Iterable[str]) -> str:
    """Such as "a, b and c"."""
    *rest, last = items
    return f"{', '.join(rest)} and {last}" if rest else last


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'s' * (count != 1)}"


def points(difference: float) -> str:
    """The size of a difference between two accuracies."""
    return f"{100 * abs(difference):.1f} points"


def effect_on_accuracy(before: Sequence[float], after: Sequence[float]) -> str:
    """What a change did, seed by seed. It counts only if all seeds agree."""
    changes = [new - old for old, new in zip(before, after, strict=True)]
    ups, downs = sum(c > 0 for c in changes), sum(c < 0 for c in changes)
    if len(changes) not in (ups, downs):
        return f"made no clear difference to test accuracy: up on {ups} of {len(changes)} seeds"
    verb = "raised" if ups else "lowered"
    return (
        f"{verb} test accuracy on all {len(changes)} seeds, by {points(fmean(changes))} on average"
    )
