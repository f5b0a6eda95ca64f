"""How did it learn?"""

import streamlit as st

from core.inside.replay import answers, change
from playground.charts.filters import first_title
from playground.charts.inside.filters import first_layer
from playground.charts.inside.over_time import answer_chart
from playground.views.inside.controls import heading, question
from playground.views.inside.subject import Subject, go_to_moment
from playground.widgets.chart import chart, invitation


def show(subject: Subject) -> None:
    run, frames = subject.run, subject.frames
    if len(frames) < 2:
        question("How did it learn?", "")
        invitation("No history to replay", subject.why_no_replay)
        return
    question("How did it learn?", "Press Replay, or drag the Step slider.")

    with st.container(horizontal=True, gap="medium", key="inside_pair_weights"):
        with st.container(gap=None):
            heading(first_title(subject.network), f"at step {subject.frame.step:,}")
            st.html(first_layer(subject.network))
        with st.container(gap=None):
            heading("Learned so far", "the change since the start, enlarged")
            st.html(first_layer(change(run, frames[0], subject.frame)))

    heading("The answer for this digit", "one class should rise above the rest; click a moment")
    probabilities = answers(run, frames, subject.image)
    chart(
        answer_chart(probabilities, run.source.class_names, subject.steps, subject.now),
        "inside_answers",
        height=250,
        revision=subject.key,
        on_click=lambda point: go_to_moment(subject, round(point["x"])),
    )
