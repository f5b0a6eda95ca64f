"""Telling the visitor what went wrong, in plain text."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import streamlit as st

from core.errors import InputError

_PENDING = "pending_problem"


def plain(text: str) -> str:
    """Users' text for wherever Streamlit reads Markdown: labels, captions and messages."""
    escaped = re.sub(r"[!-/:-@\[-`{-~]", r"\\\g<0>", " ".join(text.split()))
    # Links and :emoji: are found after unescaping, unless a word joiner breaks them up.
    return re.sub(r"(\\[:@]|www)(?=\S)", "\\1\u2060", escaped)


def show_error(error: Exception) -> None:
    if isinstance(error, InputError):
        st.error(plain(str(error)))
    else:  # the server's log has the traceback
        st.error("Something went wrong on this page. Your runs are safe; reload to go on.")


@contextmanager
def reporting() -> Iterator[None]:
    """Show bad input here, and go on with the rest of the page."""
    try:
        yield
    except InputError as error:
        show_error(error)


def report_later(message: str) -> None:
    st.session_state[_PENDING] = message


def action[**Arguments](callback: Callable[Arguments, object]) -> Callable[Arguments, None]:
    """A widget's callback, whose InputError is shown at the top of the page."""

    def guarded(*args: Arguments.args, **kwargs: Arguments.kwargs) -> None:
        try:
            callback(*args, **kwargs)
        except InputError as error:
            report_later(str(error))
            st.rerun()  # the whole page, even from a fragment

    return guarded


def show_pending_problem() -> None:
    if message := st.session_state.pop(_PENDING, None):
        st.error(plain(message))
