"""Which model answers, and what it says."""

from html import escape

import streamlit as st

from core.ink.reading import read_glyphs
from core.model import Model
from playground.charts.answer import answer_text, evidence
from playground.widgets.drawing import current_glyphs, drawing
from playground.widgets.session import note


def show_answer(model: Model, who: str) -> None:
    """The current drawing as `model` reads it. `who` names the model."""
    ink, glyphs = drawing(), current_glyphs()
    reading = read_glyphs(model, glyphs)
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        with st.container(key="prediction", width="content"):
            st.html(answer_text(reading), width="content")
        about = f"says {escape(who)}" if glyphs else f"Draw a digit for {escape(who)} to read."
        if ink.label is not None:
            about += f"<br>The label is {escape(ink.label)}."
        elif glyphs and not note("centre", True):
            about += "<br>Centring is off."
        st.html(about)
    if glyphs:
        st.html(evidence(reading, model.class_names))
