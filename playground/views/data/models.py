"""Choosing among the shipped model and the visitor's own."""

import streamlit as st

from core.export import told_apart
from core.run import Run
from core.shipped import load_shipped
from playground.widgets.session import bound, note, remember, visitor

SHIPPED = "The shipped model"


def choose_model(about: str, class_names: tuple[str, ...] | None = None) -> tuple[str, Run]:
    """The chosen model's name and run. With `class_names`, only those that know these classes."""
    jobs = [
        job
        for job in reversed(visitor().jobs)
        if len(job.runs) == 1 and class_names in (None, job.run.source.class_names)
    ]
    ids = told_apart([(SHIPPED, ""), *((job.name, job.id) for job in jobs)])
    name = next((name for name, job_id in ids.items() if job_id == note("data_model", "")), SHIPPED)
    chosen = bound("data_model", name, lambda new: remember("data_model", ids[new]))
    st.selectbox("Model", list(ids), help=about, filter_mode=None, width=260, **chosen)
    job = visitor().job(ids[name])
    return name, job.run if job else load_shipped()
