"""When a run stops to take notes: its checks, and the frames that replay it."""

from functools import lru_cache

import numpy as np

HISTORY_BYTES = 24_000_000
MAX_FRAMES = 24


@lru_cache(64)
def check_steps(total_steps: int, checks: int) -> frozenset[int]:
    """Evenly spaced, and closer at the start, where most happens."""
    interval = max(10, -(-total_steps // checks))
    early = [
        interval >> halvings for halvings in (1, 2, 3) if checks > 1 and interval >> halvings > 4
    ]
    return frozenset([*range(0, total_steps, interval), *early, total_steps])


def frame_budget(frame_bytes: int, history_bytes: int = HISTORY_BYTES) -> int:
    """At least the first and the last frame, unless no history is wanted at all."""
    return min(MAX_FRAMES, max(2, history_bytes // frame_bytes)) if history_bytes else 0


@lru_cache(64)
def frame_steps(total_steps: int, frames: int) -> frozenset[int]:
    """The first step, the last, and ever wider gaps between them."""
    return frozenset(np.ceil(np.linspace(0, 1, frames) ** 2.5 * total_steps).astype(int).tolist())
