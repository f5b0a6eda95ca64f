"""A lesson's charts while it runs, and its conclusion when it is over."""

from collections.abc import Sequence

import streamlit as st

from playground.charts.lesson_html import progress, verdict
from playground.charts.tiles import titled
from playground.lessons.base import HEIGHT, Lesson, Panel
from playground.runs.job import Job
from playground.views.lessons import state
from playground.widgets.chart import chart, invitation, preload_charts
from playground.widgets.live import live


def show_results(lesson: Lesson, job: Job | None) -> None:
    if job:
        live(job, lambda: _show_job(job, is_stale=job.plan != lesson))
    elif finding := state.instant_finding(lesson):
        st.html(verdict(finding.conclusion))
        _show_panels(finding.panels, str(lesson))
    else:
        button = "Train" if lesson.lineup else "Run"
        text = "Guess the answer first. The conclusion will be worked out from your own run."
        invitation(f"Press {button}", text, height=HEIGHT)
        preload_charts()


def _show_job(job: Job, *, is_stale: bool) -> None:
    lesson: Lesson = job.plan
    is_over, runs = job.over, job.runs
    panels = lesson.watch(lesson.entrants(runs))
    stale = "From before your last change. Press Train to run it again." if is_stale else ""
    if job.failure:
        st.error(job.failure)
    elif is_over:
        finding = state.finding_of(job)
        st.html(verdict(finding.conclusion, stale))
        panels += finding.panels
    else:
        doing = "Paused" if job.paused else "Training"
        done = f"{doing}: {job.progress:.0%} of {len(runs)} run{'s' * (len(runs) > 1)}"
        st.html(progress(job.progress, stale or done))
    _show_panels(panels, job.id)


def _show_panels(panels: Sequence[Panel], revision: str) -> None:
    with st.container(horizontal=True, key="lesson_panels"):
        for number, (title, look_for, content) in enumerate(panels):
            is_html = isinstance(content, str)
            with st.container(gap=None, key=f"lesson_{'html' if is_html else 'plot'}_{number}"):
                if isinstance(content, str):
                    st.html(titled(title, content, look_for))
                else:
                    st.html(titled(title, "", look_for))
                    chart(content, f"lesson_chart_{number}", height=HEIGHT, revision=revision)
