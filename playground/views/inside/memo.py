"""Results that took a while, kept for the next redraw, and a progress bar while they are made."""

import time
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from functools import lru_cache
from typing import Any

import streamlit as st

from core.inside.blocks import Progress

MOST_RESULTS = 1000
"""For all visitors together. A result is a summary of up to 150 kB, however wide a layer."""

PATIENCE = 0.35


def kept[Result](key: Hashable, compute: Callable[[], Result]) -> Result:
    """`key` names the result with plain values, so that it keeps no run or data set alive."""
    slot: list[Result] = _slot(key)
    if not slot:
        slot.append(compute())
    return slot[0]


@lru_cache(MOST_RESULTS)
def _slot(key: Hashable) -> list[Any]:
    return []


@contextmanager
def working(text: str) -> Iterator[Progress]:
    """The bar appears only if the work turns out to be slow."""
    place, due = st.container(key=f"inside_progress_{text}").empty(), time.monotonic() + PATIENCE

    def report(share: float) -> None:
        nonlocal due
        if time.monotonic() > due:
            due = time.monotonic() + 0.1
            place.progress(share, text)

    yield report
    place.empty()
