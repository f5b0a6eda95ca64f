"""The one thing that plays by itself at a time: the run's history, or the sliding kernel."""

from collections.abc import Callable

import streamlit as st

_PLAYING = "inside_playing"


def is_playing(what: str) -> bool:
    return bool(st.session_state.get(_PLAYING) == what)


def stop_playing() -> None:
    st.session_state[_PLAYING] = None


def play_button(
    what: str, text: str, about: str, rewind: Callable[[], None] = lambda: None
) -> None:
    def start() -> None:
        st.session_state[_PLAYING] = what
        rewind()

    playing = is_playing(what)
    st.button(
        "Pause" if playing else text,
        key=f"inside_play_{what}",
        icon=":material/pause:" if playing else ":material/play_arrow:",
        type="primary" if what == "time" else "secondary",
        width=108,
        help=about,
        on_click=stop_playing if playing else start,
    )


def every(seconds: float, tick: Callable[[], bool]) -> None:
    """Call `tick` so often, and redraw the page when it says that something has changed."""
    is_first = True

    @st.fragment(run_every=seconds)
    def beat() -> None:
        nonlocal is_first
        if not is_first and tick():
            st.rerun()
        is_first = False

    beat()
