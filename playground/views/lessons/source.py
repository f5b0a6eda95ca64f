"""The lines of the engine that a lesson is about."""

from collections.abc import Sequence

import streamlit as st

from playground.charts.tiles import titled
from playground.lessons.excerpts import Excerpt


def show_excerpts(excerpts: Sequence[Excerpt]) -> None:
    st.html(titled("The code behind it", "", "read from the source files"))
    with st.container(gap="xsmall", key="lesson_code"):
        for excerpt in excerpts:
            with st.container(gap=None):
                st.caption(f"`{excerpt.place}`")
                st.code(excerpt.code)
