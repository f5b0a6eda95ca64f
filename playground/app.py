"""Digit Playground. Start it with `streamlit run playground/app.py`."""

import sys
from pathlib import Path

import streamlit as st

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))  # for a clone that isn't installed

from playground import server


def main() -> None:
    # Components can register only once Streamlit runs, so the pages are imported late.
    from playground.views.site import show_site

    show_site()


def on_error(error: Exception) -> bool:
    from playground.widgets.problems import show_error

    show_error(error)
    return True


app = st.App(
    main,
    lifespan=server.lifespan,
    routes=server.ROUTES,
    middleware=server.MIDDLEWARE,
    on_script_error=on_error,
)
