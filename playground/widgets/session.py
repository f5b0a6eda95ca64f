"""The visitor behind this page, and widgets whose values live with them on the server.

`st.session_state` is wiped by a refresh and drops the widgets of other pages. So what matters is
kept in `visitor().notes`, and widgets are told what to show.
"""

from collections.abc import Callable, Collection, Iterable, Sequence
from functools import partial
from typing import Any

import streamlit as st
from streamlit.elements.lib.mutable_tab_container import TabContainer

from core.errors import InputError
from playground.runs.identity import COOKIE
from playground.runs.visitor import Visitor
from playground.server import lab
from playground.widgets.problems import action, report_later


def visitor() -> Visitor:
    return lab().visitor(st.context.cookies[COOKIE])


def note[Value](name: str, default: Value) -> Value:
    value: Value = visitor().notes.setdefault(name, default)
    return value


def remember(name: str, value: object) -> None:
    visitor().notes[name] = value


def bound(key: str, value: Any, on_change: Callable[[Any], object]) -> dict[str, Any]:
    """Arguments for a widget that shows `value` and hands any change to `on_change`.

    In a popover, draw it only while that is open. A hidden widget goes on reporting its old value.
    """
    # Otherwise the browser is told the value only once. A widget that loads late, over a slow
    # network, would start from its default and report that as a change.
    return _told(key, value, on_change) | {"persist_state": "session"}


def bound_tabs(
    titles: Iterable[str], key: str, shown: str, on_change: Callable[[str], object]
) -> Sequence[TabContainer]:
    return st.tabs(list(titles), **_told(key, shown, on_change))


def remembered_tabs(titles: Collection[str], name: str) -> Sequence[TabContainer]:
    """The title of the open tab is the note `name`."""
    return bound_tabs(titles, name, note(name, next(iter(titles))), partial(remember, name))


def remembered(name: str, default: Any) -> dict[str, Any]:
    """Arguments for a widget whose value is the note `name`."""
    return bound(name, note(name, default), partial(remember, name))


def follow_link(apply: Callable[[dict[str, str]], object]) -> None:
    """Hand a link's query to `apply`, once, so that a refresh doesn't undo later changes."""
    if query := st.query_params.to_dict():
        st.query_params.clear()
        try:
            apply(query)
        except InputError as error:
            report_later(f"This link was not followed. {error}")


def _told(key: str, value: Any, on_change: Callable[[Any], object]) -> dict[str, Any]:
    if key not in st.session_state or st.session_state[key] != value:
        st.session_state[key] = value
    return {"key": key, "on_change": action(lambda: on_change(st.session_state[key]))}
