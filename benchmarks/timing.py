"""Timing contenders side by side, so that a busy moment slows them all."""

import itertools
import time
from collections.abc import Callable
from typing import NamedTuple

import numpy as np


class Timing(NamedTuple):
    """Milliseconds for one call, over the rounds."""

    median: float
    spread: float
    """Half the distance between the quartiles."""

    def __str__(self) -> str:
        return f"{self.median:.3g} ± {self.spread:.2g}"


def interleaved(
    contenders: dict[str, Callable[[int], object]],
    rounds: int = 9,
    seconds: float = 0.1,
    clock: Callable[[], float] = time.perf_counter,
) -> dict[str, Timing]:
    """In each round, every contender is called with 0, 1, 2… for so many seconds.

    The first round warms up, and isn't counted.
    """
    counters = {name: itertools.count() for name in contenders}
    means: dict[str, list[float]] = {name: [] for name in contenders}
    for _ in range(rounds + 1):
        for name, call in contenders.items():
            started, calls = clock(), 0
            while (elapsed := clock() - started) < seconds:
                call(next(counters[name]))
                calls += 1
            means[name].append(1000 * elapsed / calls)
    quartiles = {name: np.percentile(times[1:], [25, 50, 75]) for name, times in means.items()}
    return {name: Timing(mid, (high - low) / 2) for name, (low, mid, high) in quartiles.items()}


def row(*cells: object) -> None:
    """A line of a Markdown table."""
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def header(*titles: str) -> None:
    print()
    row(*titles)
    print("|" + "---|" * len(titles))


def against(value: float, target: float) -> str:
    """A ratio, marked if it falls short."""
    return f"{value:.2f}×" + ("" if value >= target else f" (target {target:g})")
