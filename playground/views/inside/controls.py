"""The pieces that several tabs share."""

from collections.abc import Callable, Sequence
from html import escape
from pathlib import Path

import streamlit as st

from core.data.dataset import Dataset, as_inputs
from core.inside.blocks import Block
from playground.charts.tiles import titled
from playground.views.inside.subject import Subject
from playground.widgets.chart import invitation
from playground.widgets.drawing import show_example
from playground.widgets.session import bound, note, remember

_component = st.components.v2.component(
    "picture",
    html='<div class="picture"></div>',
    js=Path(__file__).with_name("picture.js").read_text(encoding="utf-8"),
    isolate_styles=False,
)


def picture(html: str, key: str, on_pick: Callable[[str], object]) -> None:
    """HTML whose `data-pick` elements can be clicked. Unlike `st.html`, nothing is cleaned."""

    def picked() -> None:
        if value := st.session_state.get(key, {}).get("pick"):  # it may have left the page
            on_pick(value)

    _component(key=key, data=html, on_pick_change=picked)


def question(text: str, hint: str) -> None:
    st.html(f'<p class="question"><b>{escape(text)}</b> <span>{escape(hint)}</span></p>')


def heading(title: str, hint: str = "") -> None:
    st.html(titled(title, "", hint))


def choose_block(options: Sequence[Block]) -> Block:
    """The layer in hand, which is the same on every tab."""
    by_name = {block.name: block for block in options}
    name = note("inside_block", "")
    name = name if name in by_name else options[0].name
    about = "A layer with weights, together with its activation and pooling."
    st.selectbox(
        "Layer", list(by_name), help=about, width=130, **bound("inside_layer", name, pick_unit)
    )
    return by_name[name]


def choose_unit(subject: Subject, block: Block) -> int:
    shape = subject.run.architecture.shapes[block.first + 1]
    if len(shape) == 3:
        return position("Filter", "inside_unit", shape[1], "Each filter makes one map.")
    return position("Unit", "inside_unit", shape[0], "Each unit makes one number.")


def position(text: str, name: str, count: int, about: str, default: int = 0) -> int:
    """A slider for the note `name`, which counts from 0. People count from 1."""
    chosen: int | None = note(name, None)
    value = max(0, min(default if chosen is None else chosen, count - 1))
    if count > 1:
        state = bound(f"{name}_slider", value + 1, lambda new: remember(name, new - 1))
        st.slider(text, 1, count, help=about, **state)
    return value


def pick_unit(block_name: str, unit: int = 0) -> None:
    remember("inside_block", block_name)
    remember("inside_unit", unit)
    for name in "inside_row", "inside_column", "inside_channel":
        remember(name, None)


def follow_example(data: Dataset, example: int) -> None:
    """Make an example the current digit, and show its way through the layers."""
    assert data.labels is not None
    show_example(as_inputs(data.images[example]), data.class_names[data.labels[example]])
    remember("inside_tab", "Layers")


def ask_for_data(subject: Subject) -> None:
    text = f"This run learned from {subject.run.source.name}. Load that on the Data page."
    invitation("Its data isn't here", text)
