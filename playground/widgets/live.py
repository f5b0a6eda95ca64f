"""Redrawing part of a page while a job trains, and the buttons that steer it."""

import itertools
import threading
import uuid
from collections.abc import Callable
from functools import lru_cache

import streamlit as st
from streamlit.errors import StreamlitInvalidLayoutContextError

from playground.runs.job import Job
from playground.server import lab
from playground.widgets.problems import action
from playground.widgets.session import bound, note, remember

PACES = {"Slow": 60.0, "Watch": 12.0, "Fast": None}
"""The seconds that a run lasts at the least."""

INTERVAL = 0.4
FRAMES_A_SECOND = 36
"""For all pages together. In a crowd each polls less often, so that clicks are still answered."""

_turn = threading.Lock()
"""Polls queue for this, so that a click shares the interpreter with one of them, not thirty."""


def live(job: Job | None, draw: Callable[[], None]) -> None:
    """Call `draw` now, and again and again while the job is busy. Use it once on a page."""
    # A job that has ended since its buttons were drawn gets one more poll, to redraw them.
    was_busy = st.session_state.pop("was_busy", False)
    busy = job is not None and (job.busy or was_busy)
    interval = max(0.15 if job and job.paused else INTERVAL, _pages() / FRAMES_A_SECOND)
    is_first = True

    def poll() -> None:
        nonlocal is_first
        if not is_first and job is not None and job.busy != busy:
            st.rerun()  # the buttons change, and the polling starts or stops
        is_poll, is_first = not is_first, False
        has_turn = is_poll and _turn.acquire(timeout=interval)
        try:
            draw()
        except StreamlitInvalidLayoutContextError:
            if not is_poll:
                raise
            st.rerun()  # a click cut the last full drawing short, so the poll has no place to draw
        finally:
            if has_turn:
                _turn.release()

    if busy:
        # A poll that arrives just as a click's redrawing ends makes Streamlit drop that drawing.
        # It ignores polls for fragments that are gone, so each drawing's has a name of its own.
        poll.__qualname__ += uuid.uuid4().hex
    st.fragment(poll, run_every=interval if busy else None)()


def sparingly(picture: Callable[[], str]) -> Callable[[], str]:
    """For a costly part of a frame. In a crowd, every third poll makes it anew."""
    every = 3 if _pages() > INTERVAL * FRAMES_A_SECOND else 1
    polls, latest = itertools.count(), lru_cache(1)(lambda _: picture())
    return lambda: latest(next(polls) // every)


def _pages() -> int:
    return sum(visitor.connections for visitor in lab().visitors)


def transport(
    job: Job | None,
    *,
    start: Callable[[], Job],
    reset: Callable[[], object],
    label: str = "Train",
    disabled: bool = False,
) -> None:
    """Start, Pause or Resume, then Step and Reset. Call it in a horizontal container."""
    st.session_state.was_busy = job is not None and job.busy
    going = job if job and not job.over and job.data else None
    # Each state has its own key, so the second half of a double click finds no button.
    text, icon, click = label, "play_arrow", action(start)
    if going and going.paused:
        text, click = "Resume", going.resume
    elif going:
        text, icon, click = "Pause", "pause", going.pause
    st.button(
        text,
        key=f"transport_{text}",
        icon=f":material/{icon}:",
        type="primary",
        width=112,
        on_click=click,
        disabled=disabled and not going,
    )

    def stop() -> None:
        if job:
            job.pause()
        reset()

    st.button(
        "Step",
        key="transport_step",
        on_click=action(lambda: (going or start()).step()),
        disabled=disabled and not going,
        help="Pause, and learn from just one batch.",
    )
    st.button(
        "Reset",
        key="transport_reset",
        on_click=stop,
        disabled=job is None,
        help="Stop, and go back to the start.",
    )


def pace() -> float | None:
    return PACES[note("pace", "Watch")]


def pace_control(job: Job | None) -> None:
    def change(name: str) -> None:
        remember("pace", name)
        if job:
            job.set_pace(pace())

    st.segmented_control(
        "Pace",
        list(PACES),
        required=True,
        label_visibility="collapsed",
        help="Slow takes a minute, Watch 12 seconds, and Fast as little as it can.",
        **bound("pace", note("pace", "Watch"), change),
    )
