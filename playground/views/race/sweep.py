"""The rate sweep: every entrant at a range of rates, and then a race at the best of each."""

from dataclasses import replace

import streamlit as st

from core.race.race import Race
from core.race.sweep import RATES, Sweep
from playground.charts.race import entrant_styles
from playground.charts.race_sweep import best_rates, sweep_chart
from playground.charts.race_table import banner, table
from playground.charts.status import status_line
from playground.charts.tiles import titled
from playground.runs.job import Job
from playground.server import lab
from playground.widgets.chart import chart, invitation
from playground.widgets.current_race import current_race, start_race
from playground.widgets.live import live, transport
from playground.widgets.problems import action
from playground.widgets.session import note, remember, visitor


def show_sweep() -> None:
    race, job = current_race(), visitor().job(note("sweep_job", None))
    if job is None and race.setting == "lr":
        text = "On the Race tab, vary the optimizer or any other setting, and come back."
        invitation("These entrants are learning rates already", text, height=400)
        return

    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        if job and job.over and not job.failure:
            st.button(
                "Race again at their best",
                type="primary",
                on_click=action(_race_again),
                args=(job,),
                help="Race on other seeds than the sweep's, each entrant at its best rate.",
            )
            st.button("Reset", on_click=_reset, help="Clear this sweep, to start another.")
        else:
            transport(job, start=_start, reset=_reset, label="Sweep")
        if job and _apart_from_rates(job.plan.race) != _apart_from_rates(race):
            about = "This sweep is of other settings than those now on the Race tab."
            st.button("Sweep the new settings", on_click=action(_start), help=about)
        status = st.container(key="status")
    if job is None:
        text = f"{', '.join(race.names)}: each tries {RATES} learning rates around its own."
        invitation("Press Sweep", f"{text}\nA loser may only have had a bad rate.", height=400)
        return

    with st.container(horizontal=True, gap="medium", key="track"):
        curves = st.container(key="track_chart", gap=None)
        results = st.container(key="track_table", gap="xsmall")

    def draw() -> None:
        sweep, runs = job.plan, job.runs
        responses, done = sweep.responses(runs), sum(run.over for run in runs)
        status.html(status_line(job, [f"<b>{done}</b> of {len(runs)} runs"]))
        with curves:
            about = "too low crawls, too high blows up; a star marks each one's best"
            st.html(titled("Result against learning rate", "", about))
            if done:
                chart(sweep_chart(sweep, responses), "sweep", height=470, revision=job.id)
            else:
                invitation("Training", "A point appears as each run ends.", height=470)
        text = "One seed picks these rates, and names no winner. The race does that."
        headline = "Best rates" if job.over else "Best so far"
        rows = table(best_rates(sweep, responses), entrant_styles(sweep.race))
        results.html(banner(headline, job.failure or text) + rows)

    live(job, draw)


def _apart_from_rates(race: Race) -> Race:
    return replace(race, base=race.base.changed(lr=None), rates=(), seeds=1)


def _start() -> Job:
    sweep = Sweep(current_race())
    entries, names = sweep.experiments(), sweep.run_names
    job = lab().start(visitor(), entries, kind="sweep", names=names, plan=sweep, together=False)
    remember("sweep_job", job.id)
    return job


def _reset() -> None:
    remember("sweep_job", None)


def _race_again(job: Job) -> None:
    start_race(replace(job.plan.at_best(job.runs), seeds=current_race().seeds))
