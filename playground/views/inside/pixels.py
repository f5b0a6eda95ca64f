"""Which pixels decided the answer?"""

import streamlit as st

from core.inside.saliency import COVER, by_gradient, by_occlusion
from playground.charts.inside.maps import evidence_chart
from playground.views.inside.controls import heading, question
from playground.views.inside.memo import kept, working
from playground.views.inside.subject import Subject
from playground.widgets.chart import chart
from playground.widgets.session import bound, note, remember

ANSWER = -1
"""In place of a class: whichever the network answers."""


def show(subject: Subject) -> None:
    network, image, names = subject.network, subject.image, subject.model.class_names
    answer = int(subject.model.probabilities(image[None]).argmax())
    chosen = note("inside_class", ANSWER)
    chosen = chosen if chosen < len(names) else ANSWER
    target = answer if chosen == ANSWER else chosen
    question("Which pixels decided the answer?", f"Red speaks for {names[target]}, blue against.")
    st.selectbox(
        "Evidence for",
        range(ANSWER, len(names)),
        format_func=lambda c: "Its answer" if c == ANSWER else names[c],
        help="The colours show changes in this class's log-odds, log(p / (1 − p)).",
        width=200,
        **bound(
            f"inside_evidence_{subject.key}", chosen, lambda new: remember("inside_class", new)
        ),
    )
    with working("Erasing one square after another") as progress:
        occlusion = kept(
            ("occlusion", subject.key, subject.frame.step, image.tobytes(), target),
            lambda: by_occlusion(network, image, target, progress=progress),
        )

    with st.container(horizontal=True, key="inside_pair"):
        with st.container(gap=None):
            heading("By gradient", "what a little more ink would do")
            gradient = by_gradient(network, image, target)
            chart(evidence_chart(gradient, image), "inside_gradient", height=370)
        with st.container(gap=None):
            heading("By occlusion", f"what is lost when {COVER}×{COVER} pixels are erased")
            chart(evidence_chart(occlusion, image), "inside_occlusion", height=370)
