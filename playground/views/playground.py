"""The Playground: pick the settings, train, watch, and draw a digit."""

import streamlit as st

from core.experiment import Experiment
from core.model import Model
from core.network import Network
from core.shipped import load_shipped
from playground.charts.curves import learning_curve
from playground.charts.diagram import stack_diagram
from playground.charts.filters import filters_and_maps
from playground.charts.status import run_status
from playground.charts.tiles import titled
from playground.links import settings_of
from playground.runs.job import Job
from playground.server import lab
from playground.widgets.answer import show_answer
from playground.widgets.augmentation import augmentation_preview
from playground.widgets.chart import chart, invitation, preload_charts
from playground.widgets.current import (
    current_job,
    current_settings,
    follows,
    previous_job,
    show_job,
    train,
    use_settings,
)
from playground.widgets.diagnosis import show_diagnosis
from playground.widgets.drawing import canvas, current_image
from playground.widgets.live import live, pace_control, sparingly, transport
from playground.widgets.misreading import why_misread
from playground.widgets.problems import action
from playground.widgets.session import follow_link, visitor
from playground.widgets.settings import Settings
from playground.widgets.takeaway import takeaway


def show() -> None:
    follow_link(lambda query: use_settings(settings_of(query)))
    settings, job, chosen = current_settings(), current_job(), lab().data(visitor())
    data = job.data if job and job.data else chosen

    with st.container(gap="xsmall"):
        widgets = Settings(settings, _change_settings, "playground")
        widgets.row(lambda: augmentation_preview(chosen, settings.augment))
        architecture = settings.architecture(len(chosen.class_names))
        st.html(stack_diagram(architecture, settings.init))
        with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
            transport(job, start=train, reset=lambda: show_job(None))
            pace_control(job)
            takeaway(job, settings)
            if job and not job.over and not follows(job.run, settings):
                about = "Start again with the new settings. This run stays as a faint line."
                st.button("Restart", on_click=action(train), help=about)
            status = st.container(key="status")
        advice = st.container(key="advice")
        with st.container(horizontal=True, gap="medium", key="stage"):
            curves = st.container(key="curves", gap=None)
            maps = st.container(key="maps", gap=None)
            with st.container(width=280, gap="xsmall", key="reader"):
                canvas(data)
                answer = st.container(gap=None)

    @sparingly
    def pictures() -> str:
        if job:
            start = job.run.model_at(job.run.history[0]).network if job.run.history else None
            return filters_and_maps(job.run.model.network, current_image(data), start)
        untrained = Network.create(architecture, settings.init, settings.seed)
        return filters_and_maps(untrained, current_image(data), untrained)

    def draw() -> None:
        if job:
            status.html(run_status(job))
            with advice:
                _show_trouble(job)
        with curves:
            _show_curves(job)
        with answer:
            show_answer(*_reader(job))
        maps.html(pictures())

    live(job, draw)
    why_misread(*_reader(job), data if job else lab().mnist)


def _reader(job: Job | None) -> tuple[Model, str]:
    """Who answers: the visitor's run if there is one."""
    if job:
        return job.run.model, f"your run at step {job.run.step:,}"
    return load_shipped().model, "the shipped model"


def _change_settings(new: Experiment) -> None:
    """A new learning rate also steers the run that is going on."""
    old, job = current_settings(), current_job()
    use_settings(new.changed(rate_changes=()))
    going = job and not job.over and new.optimizer == old.optimizer == job.run.experiment.optimizer
    if job and going and new.rate != old.rate:
        job.set_rate(new.rate)


def _show_trouble(job: Job) -> None:
    if job.failure:
        st.error(job.failure)
    else:
        show_diagnosis(job)


def _show_curves(job: Job | None) -> None:
    previous = previous_job()
    if not job and not previous:
        text = "The loss will fall, the accuracy will rise, and the filters will grow out of noise."
        if own := visitor().chosen_data:
            text = f"It will learn from {own.name}. {text}"
        invitation("Press Train", text, height=440)
        preload_charts()
        return
    run, earlier = job.run if job else None, previous.run if previous else None
    revision = job.id if job else ""
    st.html(titled("Loss", "", "should fall; a gap between the lines is overfitting"))
    chart(learning_curve(run, "loss", earlier), "loss", height=215, revision=revision)
    st.html(titled("Accuracy", "", "should rise; guessing would stay flat"))
    chart(learning_curve(run, "accuracy", earlier), "accuracy", height=190, revision=revision)
