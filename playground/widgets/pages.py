"""The pages of the site, and ways to get from one to another."""

import importlib
from urllib.parse import urlsplit

import streamlit as st
from streamlit.navigation.page import Page

from core.experiment import Experiment
from playground.links import link
from playground.server import classroom

TITLES = {
    "playground": "Playground",
    "race": "Race",
    "inside": "Inside",
    "lessons": "Lessons",
    "data": "Data",
    "classroom": "Class",
}


def page(name: str) -> Page:
    """The page that `playground/views/NAME` draws with its `show()`, imported when first seen."""

    def show() -> None:
        importlib.import_module(f"playground.views.{name}").show()

    return st.Page(show, title=TITLES[name], url_path=name, default=name == "playground")


def go_to(name: str) -> None:
    """Change page. Call it in the body of a page, not in a callback."""
    st.switch_page(page(name))


def share_link(path: str, experiment: Experiment | None = None, /, **extra: str) -> None:
    """A link to copy. `path` is "" for the Playground, or else a page's name."""
    here, room = st.context.url or "", classroom()
    if room and urlsplit(here).hostname in ("localhost", "127.0.0.1"):
        here = room.addresses[0]  # the class can't follow a link to the teacher's "localhost"
    address = link(here, path, experiment, **extra)
    st.code(address, language=None, wrap_lines=True)
