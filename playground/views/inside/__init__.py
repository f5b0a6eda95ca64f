"""Inside: pick a network and a moment, and ask it one question at a time."""

import time

import streamlit as st

from playground.views.inside import arithmetic, filters, layers, mistakes, pixels, replay, signals
from playground.views.inside.motion import keep_moving
from playground.views.inside.subject import choose_subject
from playground.widgets.answer import show_answer
from playground.widgets.drawing import canvas
from playground.widgets.problems import reporting
from playground.widgets.session import remembered_tabs

TABS = {
    "Layers": layers.show,
    "Arithmetic": arithmetic.show,
    "Filters": filters.show,
    "Pixels": pixels.show,
    "Learning": replay.show,
    "Signals": signals.show,
    "Mistakes": mistakes.show,
}
ABOUT_ONE_DIGIT = ("Layers", "Arithmetic", "Pixels", "Learning")
FIRST_MARK = "This page follows the first of these."
STAND_IN = "Until then, an example stands in."


def show() -> None:
    started = time.thread_time()
    with st.container(gap=None, key="inside"):
        subject = choose_subject()
        with st.container(horizontal=True, gap="medium", key="inside_stage"):
            with st.container(key="inside_tabs"):
                tabs = remembered_tabs(TABS, "inside_tab")
            name, tab = next(pair for pair in zip(TABS, tabs, strict=True) if pair[1].open)
            if name in ABOUT_ONE_DIGIT:
                with st.container(width=280, gap="xsmall", key="inside_digit"):
                    marks = len(canvas(subject.examples).glyphs)
                    show_answer(subject.model, subject.who)
                    if marks != 1:
                        st.caption(FIRST_MARK if marks else STAND_IN)
            else:
                st.empty()  # takes the canvas away now, and not after the tab's computing
        with tab, st.container(gap="xsmall"), reporting():
            TABS[name](subject)
        keep_moving(subject, cost=time.thread_time() - started)
