"""The bug lab: the faulty lines with their switches, and the gradient check."""

from functools import partial

import streamlit as st

from playground.charts.lesson_html import verdict, walk_diagram
from playground.lessons.bugs.exercise import Exercise, Fault
from playground.server import lab
from playground.views.lessons import state
from playground.widgets.problems import plain
from playground.widgets.session import bound, note, remember


def show_faults(exercise: Exercise) -> None:
    for fault in exercise.faults:
        is_mended = fault.name in exercise.mended
        look = "mended" if is_mended else "faulty"
        with st.container(gap=None, key=f"lesson_{look}_{fault.name}"):
            st.toggle(
                f"Mend {fault.phrase}",
                help="Swap these lines for the engine's own.",
                **bound(f"mend_{exercise.name}_{fault.name}", is_mended, partial(_switch, fault)),
            )
            st.code((fault.right if is_mended else fault.wrong).code, wrap_lines=True)
            if is_mended:
                st.caption(plain(fault.explanation))


def gradient_check(exercise: Exercise) -> None:
    st.button(
        "Check gradients",
        on_click=lambda: remember("lesson_checkup", (exercise, exercise.checkup(lab().mnist))),
        help="Compare backprop with nudging, layer by layer, from the loss back to the pixels.",
    )


def show_checkup(exercise: Exercise) -> None:
    """A check is about one state of the switches, and goes when they change."""
    checked, checkup = note("lesson_checkup", (None, None))
    if checkup and checked == exercise:
        diagram = walk_diagram((stop.title, stop.agrees) for stop in checkup.stops)
        st.html(f'<div class="lesson-checkup">{diagram}{verdict(checkup.verdict)}</div>')


def _switch(fault: Fault, mended: bool) -> None:
    exercise = state.current_lesson()
    if isinstance(exercise, Exercise):
        state.change(exercise.switched(fault, mended))
