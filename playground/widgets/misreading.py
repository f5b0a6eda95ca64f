"""Why was it misread? Three things to try on the current drawing."""

import streamlit as st

from core.data.dataset import Dataset, as_inputs
from core.ink.reading import read_glyphs
from core.ink.why import nearest, shift_map
from core.model import Model
from playground.charts.misreading import labelled_digits, shift_chart
from playground.charts.tiles import titled
from playground.widgets.chart import chart
from playground.widgets.drawing import drawing
from playground.widgets.session import remembered


def why_misread(model: Model, who: str, data: Dataset) -> None:
    panel = st.expander("Why was it misread?", key="why", on_change="rerun")
    if not panel.open:
        return
    ink = drawing()
    if not ink.glyphs:
        panel.write("Draw a digit first. Try a small one in a corner.")
        return
    centring, shifting, neighbours = panel.columns([3, 4, 3], gap="medium")
    marks = read_glyphs(model, ink.glyphs).marks
    mark = min(marks, key=lambda mark: mark.probabilities.max())  # of a number, the least sure

    with centring:
        both = [mark, *read_glyphs(model, ink.uncentred).marks[:1]]
        said = [f"{how}: {m.label}" for how, m in zip(["Centred", "As drawn"], both, strict=False)]
        pictures = labelled_digits([m.image for m in both], said, pixels=120)
        st.html(titled("Centring", pictures, f"as read by {who}"))
        st.toggle(
            "Centre the ink",
            help="MNIST's digits all fit a 20-pixel box around their centre of mass.",
            **remembered("centre", True),
        )
    with shifting, st.container(gap=None):
        st.html(titled("Shifted around", "", "in orange, a shift has changed the answer"))
        chart(shift_chart(shift_map(model, mark.image), model.class_names), "shifts", height=290)
    with neighbours:
        assert data.labels is not None
        found = nearest(mark.image, data.images[: len(data) - data.test_count], count=12)
        labels = [data.class_names[label] for label in data.labels[found]]
        pictures = labelled_digits(as_inputs(data.images[found]), labels)
        st.html(titled("Nearest training digits", pictures, "the closest in pixels, with labels"))
