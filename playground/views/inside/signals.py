"""Does the signal get through?"""

from functools import partial

import streamlit as st

from core.data.dataset import Dataset
from core.inside.blocks import blocks, weighted_blocks
from core.inside.dropout import silenced
from core.inside.signals import PROBE, Signals, signals
from playground.charts.inside.dropout import UNITS, silenced_picture
from playground.charts.inside.over_time import gradient_chart, ridges, stuck_chart
from playground.views.inside.controls import ask_for_data, choose_block, heading, position, question
from playground.views.inside.memo import kept, working
from playground.views.inside.subject import Subject
from playground.widgets.chart import chart
from playground.widgets.session import note, remember

HISTOGRAMS = {
    "activations": ("Activation", "should neither collapse nor pile up at an end"),
    "weights": ("Weight", "should spread slowly"),
    "gradients": ("Gradient of a weight", "should not shrink to a spike"),
}


def show(subject: Subject) -> None:
    architecture, steps, now = subject.run.architecture, subject.steps, subject.now
    question("Does the signal get through?", f"Measured on the same {PROBE} training pictures.")
    if not (data := subject.data):
        ask_for_data(subject)
        return
    frames = _measure(subject, data)

    with st.container(horizontal=True, vertical_alignment="top", key="inside_three"):
        options = weighted_blocks(architecture)
        block = choose_block(options)
        for kind, (name, hint) in HISTOGRAMS.items():
            histograms = [frame.histograms[options.index(block)][kind] for frame in frames]
            with st.container(gap=None):
                heading(kind.capitalize(), hint)
                figure, revision = ridges(histograms, name, steps, now), subject.key + block.name
                chart(figure, f"inside_{kind}", height=230, revision=revision)

    with st.container(horizontal=True, key="inside_pair"):
        with st.container(gap=None):
            heading("Gradient by depth", "a steep fall to the left is a vanishing gradient")
            figure = gradient_chart(architecture, frames, steps, now)
            chart(figure, "inside_depth", height=220, revision=subject.key)
        if stuck := stuck_chart(architecture, frames, steps, now):
            with st.container(gap=None):
                heading("Dead or saturated units", "these pass almost no gradient back")
                chart(stuck, "inside_stuck", height=220, revision=subject.key)

    _show_dropout(subject, data)


def _measure(subject: Subject, data: Dataset) -> list[Signals]:
    measured: list[Signals] = []
    with working("Measuring each moment") as progress:
        for frame in subject.frames:
            progress(len(measured) / len(subject.frames))
            compute = partial(signals, subject.run, frame, data)
            measured.append(kept(("signals", subject.key, frame.step), compute))
    return measured


def _show_dropout(subject: Subject, data: Dataset) -> None:
    run = subject.run
    if not any(layer.is_random for layer in run.architecture.layers):
        st.caption("This network has no dropout. With some, the units it silences are shown here.")
        return
    if not subject.job or not run.step:
        st.caption("Dropout acts only in training. Train a run to see which units it silences.")
        return

    if note("inside_mask_moment", None) != (moment := (subject.key, subject.now)):
        remember("inside_mask_moment", moment)
        remember("inside_mask_step", None)
    about = "Each step draws new masks; these are the ones that training really used."
    step = position("Dropout in step", "inside_mask_step", run.step, about, subject.frame.step - 1)
    found = silenced(run, data, step)
    for block in blocks(run.architecture):
        for index in sorted(found.masks.keys() & range(block.first, block.stop)):
            hint = f"{found.share(index):.0%} silenced, shown solid; a row for each example"
            is_cut = found.masks[index][0].size > UNITS
            title = f"Dropout after {block.name}" if block.weighted else "Dropout on the input"
            heading(title, hint + (f", with its first {UNITS} units" if is_cut else ""))
            st.html(silenced_picture(found, index))
