"""The race itself: its curves, its verdict and its table, then a digit for every entrant."""

from functools import partial
from typing import Any

import streamlit as st

from core.race.measures import MEASURES, SMOOTHING, TRAINING_LOSS, Measure
from core.race.race import Race
from core.race.standings import standings
from core.race.text import as_text
from core.race.verdict import verdict
from playground.charts.race import entrant_styles, race_curves
from playground.charts.race_table import (
    answer_cards,
    banner,
    introduction,
    race_status,
    table,
    verdict_banner,
    what_they_see,
)
from playground.charts.tiles import titled
from playground.runs.job import Job
from playground.server import lab
from playground.views.race.landscape import show_landscape
from playground.views.race.lineup import lineup
from playground.widgets.chart import chart, invitation, preload_charts
from playground.widgets.current_race import current_race, show_race_job, start_race
from playground.widgets.drawing import canvas, drawing
from playground.widgets.live import live, pace_control, transport
from playground.widgets.pages import share_link
from playground.widgets.problems import action, plain
from playground.widgets.session import bound, note, remember, remembered, visitor
from playground.widgets.takeaway import download_curves

HEIGHT = 370


def show_track(job: Job | None) -> None:
    with st.container(gap="xsmall"):
        race = lineup()
        with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
            reset = partial(show_race_job, None)
            transport(job, start=start_race, reset=reset, label="Race", disabled=race is None)
            pace_control(job)
            if job and race and not job.over and job.plan != race:
                st.button("Restart", on_click=action(start_race), help="Race the new settings.")
            _share(job)
            status = st.container(key="status")
        if job is None:
            _invite(race)
            preload_charts()
            return
        with st.container(horizontal=True, gap="medium", key="track"):
            with st.container(key="track_chart", gap=None):
                curves = st.container(gap=None)
                measure, target, view = _view_controls(job.plan)
            results = st.container(key="track_table", gap="xsmall")

    about = "draw one for all to read, on their first seed; red weights are positive, blue negative"
    st.html(titled("One digit, every entrant", "", about))
    with st.container(horizontal=True, gap="medium", key="readers"):
        with st.container(width=280, gap="xsmall"):
            if (ink := canvas(job.data or lab().data(visitor()))).glyphs:
                st.html(what_they_see(ink.glyphs, ink.label))
        cards = st.container(key="reader_cards")

    def draw() -> None:
        runs, styles = job.runs, entrant_styles(job.plan)
        entrants = job.plan.entrants(runs)
        status.html(race_status(job))
        with curves:
            st.html(titled(measure.title, "", _look_for(job.plan, measure)))
            lines = race_curves(job.plan, runs, measure, target=target, height=HEIGHT, **view)
            revision = f"{job.id} {measure.name} {view['along']} {view['log']}"
            chart(lines, "race", height=HEIGHT, revision=revision)
        result = verdict(entrants, measure) if all(run.over for run in runs) else None
        winner = result.winner if result else None
        results.html(
            (verdict_banner(result, styles) if result else _waiting(job))
            + table(standings(entrants, measure, target), styles, winner)
        )
        cards.html(answer_cards(entrants, styles, drawing().glyphs))

    live(job, draw)
    if job.over and not job.failure:
        show_landscape(job)


def _invite(race: Race | None) -> None:
    if race is None:
        invitation("Pick two or more entrants", "A race needs rivals.", height=400)
        return
    fair = "They get the same starting weights and batches, wherever their settings allow."
    invitation("Press Race", f"{introduction(race)}\n{fair}", height=400)


def _waiting(job: Job) -> str:
    if job.failure:
        return banner("The race was stopped", job.failure)
    headline = "Paused" if job.paused else "Racing"
    return banner(headline, "The verdict comes when every entrant has finished on every seed.")


def _look_for(race: Race, measure: Measure) -> str:
    better = "lower is better" if measure.is_loss else "higher is better"
    if race.seeds == 1:
        return f"{better}; one seed shows nothing of luck"
    return f"{better}; a band spans the {race.seeds} seeds"


def _view_controls(race: Race) -> tuple[Measure, float, dict[str, Any]]:
    """The measure that the chart, the table and the verdict go by, its target, and the axes."""
    judge = f"race_measure_{race.measure.name}"  # a choice lasts among races of the same sort
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        name = st.selectbox(
            "Judge by",
            list(MEASURES),
            format_func=lambda name: MEASURES[name].title,
            label_visibility="collapsed",
            filter_mode=None,
            width=190,
            help="What the chart, the target and the verdict go by.",
            **remembered(judge, race.measure.name),
        )
        along = st.segmented_control(
            "Along",
            ["steps", "epochs", "seconds"],
            format_func=str.capitalize,
            required=True,
            label_visibility="collapsed",
            help="Seconds are each entrant's own compute time.",
            **remembered("race_along", "steps"),
        )
        measure, goal = MEASURES[name], f"race_target_{name}"
        log = st.toggle(
            "Log",
            disabled=not measure.is_loss,
            help="A log scale shows small losses apart.",
            **remembered("race_log", True),
        )
        options = st.popover("Options", key="race_options", on_change="rerun")
    target, smoothing = note(goal, measure.target), note("race_smoothing", SMOOTHING)
    if options.open:
        options.slider(
            "Smoothing",
            0.0,
            0.2,
            step=0.01,
            format="percent",
            disabled=measure != TRAINING_LOSS,
            help="The share of the run that the line averages; the raw line is faint behind.",
            **remembered("race_smoothing", SMOOTHING),
        )
        options.number_input(
            f"Target for {measure.title.lower()}",
            min_value=1e-6,
            step=0.01,
            format="%g",
            help="The table gives the steps and seconds that the median seed took to reach it.",
            **bound(goal, target, lambda level: remember(goal, measure.checked(level))),
        )
    return measure, target, {"along": along, "log": log, "smoothing": smoothing}


def _share(job: Job | None) -> None:
    race = current_race()
    with st.popover("Save & share", key="race_share"):
        if job:
            download_curves(lambda: dict(zip(job.names, job.runs, strict=True)))
        share_link("race", race.base, **as_text(race))
        data = lab().data(visitor())
        is_own = data.fingerprint != lab().mnist.fingerprint
        also = f" It doesn't hold the data, {plain(data.name)}." if is_own else ""
        st.caption(f"It opens the Race page with the settings above and their seeds.{also}")
