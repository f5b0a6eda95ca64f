"""What does each layer make of the digit?"""

import streamlit as st

from core.inside.blocks import blocks
from core.inside.flow import follow
from playground.charts.inside.flow import MAPS, ROOM, UNITS, flow_picture, most_maps, most_units
from playground.views.inside.controls import pick_unit, picture, question
from playground.views.inside.subject import Subject
from playground.widgets.session import bound, note, remember, remembered


def show(subject: Subject) -> None:
    architecture, image = subject.run.architecture, subject.image
    question(
        "What does each layer make of the digit?",
        "Red adds, blue takes away. Click a map or a unit for its arithmetic.",
    )
    place = st.container()
    with st.container(horizontal=True, vertical_alignment="center"):
        first_map = _choose_maps(most_maps(architecture))
        folded = len(architecture.layers) > ROOM and not st.toggle(
            "A column for every layer",
            help="Also show the maps before each batch norm and activation.",
            **remembered("inside_unfolded", False),
        )
        cut = (
            f" Of more units, the {UNITS} most active." if most_units(architecture) > UNITS else ""
        )
        st.caption("Wires are the largest contributions." + cut)

    def open_arithmetic(pick: str) -> None:
        block, unit = map(int, pick.split(":"))
        pick_unit(blocks(architecture)[block].name, unit)
        remember("inside_tab", "Arithmetic")

    html = flow_picture(
        follow(subject.network, image),
        subject.model.probabilities(image[None])[0],
        subject.model.class_names,
        first_map=first_map,
        folded=folded,
    )
    with place:
        picture(html, "inside_flow", open_arithmetic)


def _choose_maps(count: int) -> int:
    firsts = range(0, count, MAPS)
    first = note("inside_first_map", 0)
    first = first if first in firsts else 0
    if len(firsts) > 1:
        st.selectbox(
            "Maps on show",
            firsts,
            format_func=lambda start: (
                f"Maps {min(start, count - MAPS) + 1}–{min(start + MAPS, count)} of {count}"
            ),
            label_visibility="collapsed",
            width=190,
            **bound(f"inside_maps_{count}", first, lambda new: remember("inside_first_map", new)),
        )
    return first
