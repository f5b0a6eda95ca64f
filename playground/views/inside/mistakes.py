"""Where does it go wrong?"""

from typing import Any

import streamlit as st

from core.arrays import Indices
from core.data.dataset import Dataset
from core.data.split import split
from core.inside.blocks import weighted_blocks
from core.inside.embedding import POINTS, hidden_map, pixel_places
from core.inside.mistakes import Verdicts, judge
from playground.charts.inside.mistakes import (
    MOST_CLASSES,
    MOST_EXAMPLES,
    accuracy_chart,
    confusion_chart,
    examples_picture,
    hidden_chart,
)
from playground.views.inside.controls import (
    ask_for_data,
    follow_example,
    heading,
    picture,
    question,
)
from playground.views.inside.memo import kept, working
from playground.views.inside.subject import Subject
from playground.widgets.chart import chart, invitation
from playground.widgets.session import note, remember


def show(subject: Subject) -> None:
    if not (data := subject.data):
        ask_for_data(subject)
        return
    # The shipped model has trained on most of the digits that validate a visitor's runs.
    part = "validation" if subject.job else "test"
    examples, names = getattr(split(data), part), subject.model.class_names
    title = st.container()
    with working(f"Reading the {part} pictures") as progress:
        verdicts = kept(
            ("verdicts", subject.key, subject.frame.step),
            lambda: judge(subject.model, data, examples, progress),
        )
    with title:
        tally = f"It misreads {len(verdicts.errors):,} of {len(examples):,} {part} pictures."
        question("Where does it go wrong?", tally)

    owner, cell = note("inside_cell", ("", None))
    cell = cell if owner == subject.key else None

    def open_cell(point: dict[str, Any]) -> None:
        clicked = tuple(point["customdata"])
        remember("inside_cell", (subject.key, None if clicked == cell else clicked))

    some = f"; the {MOST_CLASSES} hardest classes" if len(names) > MOST_CLASSES else ""
    with st.container(horizontal=True, gap="medium", key="inside_pair"):
        with st.container(gap=None):
            heading("Confusion matrix", f"errors are red; click a cell to open it{some}")
            figure = confusion_chart(verdicts, names, cell)
            chart(figure, "inside_confusion", height=400, on_click=open_cell)
        with st.container(gap=None):
            _show_examples(verdicts, cell, data)

    with st.container(horizontal=True, gap="medium", key="inside_pair_below"):
        with st.container(gap=None):
            heading("Accuracy per class", f"the lowest is the hardest{some}")
            chart(accuracy_chart(verdicts, names), "inside_classes", height=380)
        with st.container(gap=None):
            _show_hidden_map(subject, data, examples[:POINTS])


def _show_examples(verdicts: Verdicts, cell: tuple[int, int] | None, data: Dataset) -> None:
    entries = verdicts.cell(*cell) if cell else verdicts.errors
    if cell:
        truth, answer = (data.class_names[index] for index in cell)
        some = f", the {MOST_EXAMPLES} surest shown" if len(entries) > MOST_EXAMPLES else ""
        hint = f"{len(entries):,} in all{some}; click one to follow it"
        heading(f"{truth} read as {answer}", hint)
    else:
        heading("The most confident errors", "true class → answer; click one to follow it")
    if len(entries):
        html = examples_picture(verdicts, entries, data)
        picture(html, "inside_errors", lambda pick: follow_example(data, int(pick)))
    else:
        how = "read that way" if cell else "misread"
        invitation("None", f"No picture was {how}.", height=140)
    if cell:
        st.button(
            "Back to the most confident errors",
            type="tertiary",
            icon=":material/arrow_back:",
            on_click=remember,
            args=("inside_cell", ("", None)),
        )


def _show_hidden_map(subject: Subject, data: Dataset, examples: Indices) -> None:
    start = kept(
        ("pixel places", data.fingerprint, examples.tobytes()),
        lambda: pixel_places(data, examples),
    )
    with working("Mapping the last hidden layer") as progress:
        hidden = kept(
            ("hidden map", subject.key, subject.frame.step),
            lambda: hidden_map(subject.network, data, examples, start, progress),
        )
    has_hidden = len(weighted_blocks(subject.run.architecture)) > 1
    name = "The last hidden layer" if has_hidden else "The pixels"
    heading(name, f"classes should pull apart; {hidden.agreement:.0%} lie next to their own kind")
    chart(
        hidden_chart(hidden, data),
        "inside_hidden",
        height=380,
        revision=f"{subject.key} {subject.frame.step}",
        on_click=lambda point: follow_example(data, int(point["customdata"])),
    )
