"""My handwriting: draw and label digits, see who can read them, and fine-tune a model on them."""

import streamlit as st

from core.data.dataset import DIGITS, Dataset
from core.errors import InputError
from core.export import pictures_csv
from core.handwriting import Handwriting, fine_tuning
from core.run import Run
from playground.charts.data_handwriting import before_and_after, gallery
from playground.runs.job import Job
from playground.server import lab
from playground.views.data.models import choose_model
from playground.widgets.chart import invitation
from playground.widgets.current import show_job
from playground.widgets.drawing import canvas, clear, drawing
from playground.widgets.live import live
from playground.widgets.pages import go_to
from playground.widgets.problems import action, plain
from playground.widgets.session import bound, note, remember, visitor

KIND = "handwriting"
_NOTHING = Handwriting()


def show_handwriting() -> None:
    digits = _digits()
    with st.container(horizontal=True, gap="large", key="handwriting_stage"):
        with st.container(width=280, gap="xsmall"):
            _show_pad(digits)
        with st.container(key="data_main"):
            if not digits:
                text = "Draw each digit three times. Then see who can read your hand, and teach it."
                invitation("Teach a network your handwriting", text, height=420)
                return
            with st.container(horizontal=True, vertical_alignment="bottom"):
                name, base = choose_model("The network that reads, and is fine-tuned.", DIGITS)
                _show_buttons(digits, name, base)
            st.html(_gallery(digits, base))
            if job := visitor().latest(KIND):
                _show_tuning(job)


def add_data(data: Dataset) -> None:
    _keep(_digits().with_data(data))
    remember("data_tab", "My handwriting")


def _digits() -> Handwriting:
    return note("handwriting", _NOTHING)


def _keep(digits: Handwriting) -> None:
    remember("handwriting", digits)
    remember("handwriting_label", digits.wanted)


def _show_pad(digits: Handwriting) -> None:
    label = note("handwriting_label", digits.wanted)
    st.segmented_control(
        f"Draw a **{label}**",
        range(len(DIGITS)),
        required=True,
        width="stretch",
        help="The label of your drawing. It moves on to the digit that you have fewest of.",
        **bound("handwriting_label", label, lambda new: remember("handwriting_label", new)),
    )
    ink = canvas()
    st.button(
        f"Add as {label}",
        key="handwriting_add",
        type="primary",
        width="stretch",
        disabled=not ink.glyphs or ink.label is not None,  # a sample is someone else's hand
        on_click=action(_add),
        args=(label,),
    )


def _add(label: int) -> None:
    glyphs = drawing().glyphs
    if len(glyphs) > 1:
        raise InputError(f"This looks like {len(glyphs)} digits. Draw one at a time.")
    if glyphs:  # the second half of a double click finds the canvas empty
        _keep(_digits().with_drawing(glyphs[0].image, label))
        clear()


def _show_buttons(digits: Handwriting, name: str, base: Run) -> None:
    ready, job = bool(digits.kept_back.any()), visitor().latest(KIND)
    st.button(
        "Fine-tune",
        icon=":material/play_arrow:",
        disabled=not ready or bool(job and job.busy),
        on_click=action(_fine_tune),
        args=(digits, name, base),
        help="Train a copy of this model on your digits, mixed with MNIST."
        if ready
        else "First draw some digit twice: one to learn from, and one to keep back.",
    )
    st.download_button(
        "Download",
        lambda: pictures_csv(digits.data),
        "my-handwriting.csv",
        "text/csv",
        icon=":material/download:",
        on_click="ignore",
        help="Your digits as CSV, for --data or to upload here another day.",
    )
    st.button("Remove last", on_click=lambda: _keep(_digits().without_last()), type="tertiary")
    with st.popover("Remove all", type="tertiary"):
        st.button(f"Yes, remove all {len(digits):,}", on_click=_keep, args=(_NOTHING,))


def _gallery(digits: Handwriting, run: Run) -> str:
    """Read again only when the digits or the model have changed, and not at every stroke."""
    made_for, html = note("handwriting_gallery", (object(), ""))
    if made_for != (about := (digits, run)):
        html = gallery(digits, run.model)
        remember("handwriting_gallery", (about, html))
    return html


def _fine_tune(digits: Handwriting, name: str, base: Run) -> None:
    run, data = fine_tuning(base, name, digits, lab().mnist)
    right_before = int(digits.read_right(base.model)[digits.kept_back].sum())
    title = f"Fine-tuned {visitor().started + 1}"
    lab().start(visitor(), [run], data, kind=KIND, name=title, plan=right_before)


def _show_tuning(job: Job) -> None:
    def draw() -> None:
        if job.failure:
            st.error(plain(job.failure))
        elif job.run.status == "diverged":
            st.warning("Fine-tuning diverged. Begin from a model that has learned well.")
        elif job.over:
            st.html(before_and_after(job.name, job.run, right_before=job.plan))
        else:
            st.progress(job.progress, f"Fine-tuning: step {job.run.step} of {job.run.total_steps}")

    live(job, draw)
    if job.run.status == "finished" and st.button("Try it on the Playground"):
        show_job(job)
        go_to("playground")
    elif not job.over and not job.busy:
        st.button("Resume", on_click=job.resume)
