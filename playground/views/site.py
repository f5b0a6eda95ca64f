"""The frame around every page."""

import streamlit as st

from playground.server import classroom
from playground.widgets.chart import STATIC
from playground.widgets.pages import TITLES, page
from playground.widgets.problems import reporting, show_pending_problem

_STYLE = "".join(sheet.read_text(encoding="utf-8") for sheet in sorted(STATIC.glob("*.css")))
_ICON = (STATIC / "icon.svg").read_text(encoding="utf-8")


def show_site() -> None:
    st.set_page_config("Digit Playground", _ICON, layout="wide")
    st.html(f"<style>{_STYLE}</style>")
    st.logo(_ICON)
    pages = [page(name) for name in TITLES if name != "classroom" or classroom()]
    current = st.navigation(pages, position="top")
    problems = st.container(key="problems")
    with reporting():
        current.run()
    with problems:
        show_pending_problem()
