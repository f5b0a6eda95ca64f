"""What is wrong with the run on show, and a button that puts it right."""

from html import escape
from weakref import WeakKeyDictionary

import streamlit as st

from core.diagnosis import Diagnosis, diagnose
from playground.runs.job import Job
from playground.widgets.current import train
from playground.widgets.problems import action

_latest: WeakKeyDictionary[Job, tuple[object, Diagnosis | None]] = WeakKeyDictionary()


def show_diagnosis(job: Job) -> None:
    """Nothing for a healthy run. It may be called from a fragment."""
    if (found := _diagnosis(job)) is None:
        st.empty()  # a fragment can later write only where it wrote on the page's full run
        return
    with st.container(horizontal=True, vertical_alignment="center", key="diagnosis"):
        st.html(
            f'<div class="diagnosis" role="status"><b>{escape(found.sentence)}</b> '
            f"<span>{escape(found.evidence)}</span></div>"
        )
        about = "Train again with this change. This run stays as a faint line."
        if found.remedy and st.button(found.remedy.label, key="remedy", help=about, size="small"):
            action(train)(found.remedy.applied_to(job.run), job.data)
            st.rerun()  # the settings and the buttons outside the fragment change too


def _diagnosis(job: Job) -> Diagnosis | None:
    """Made anew only at a check, or when the run ends."""
    run = job.run
    moment = len(run.checks), run.status
    if job not in _latest or _latest[job][0] != moment:
        _latest[job] = moment, diagnose(run, job.data)
    return _latest[job][1]
