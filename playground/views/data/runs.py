"""My runs: name, compare, reopen, save and delete them, and open files that others saved."""

from functools import partial
from pathlib import PurePath
from typing import get_args

import streamlit as st
from streamlit.delta_generator import DeltaGenerator
from streamlit.runtime.uploaded_file_manager import UploadedFile

from core.errors import InputError
from core.export import file_name, told_apart
from core.run import Run
from core.runfile import MAX_NAME, SUFFIX, read_run
from playground.charts.curves import Measure
from playground.charts.data_runs import job_summary, overlay
from playground.charts.tiles import titled
from playground.runs.job import Job
from playground.server import lab
from playground.views.data.uploads import drop_zone
from playground.widgets.chart import chart, invitation
from playground.widgets.current import show_job
from playground.widgets.live import live, pace
from playground.widgets.pages import go_to
from playground.widgets.problems import plain, reporting
from playground.widgets.session import bound, note, remember, remembered, visitor
from playground.widgets.takeaway import download_curves, download_run

PAGES = {"race": "race", "sweep": "race", "lesson": "lessons"}
"""The kinds of job that have a page of their own. Others open on the Playground."""
OPENED = "file"


def show_runs() -> None:
    jobs = visitor().jobs[::-1]
    with st.container(horizontal=True, gap="large", key="runs_stage"):
        with st.container(key="runs_list", gap="xsmall"):
            summaries = {job: _show_row(job) for job in jobs}
            if not jobs:
                invitation("No runs yet", "Whatever you train or open will be listed here.")
            st.caption(
                f"You can have {lab().allowance.jobs} runs here. Past that, or when memory is "
                "short, the oldest unnamed ones make way. None outlasts the server: save to keep."
            )
        with st.container(key="runs_side", gap="xsmall"):
            drop_zone("Open saved runs", "runs_upload", _open, help=f"One or many {SUFFIX} files.")
            compared = [job for job in jobs if _is_compared(job)]
            if compared:
                with st.container(horizontal=True, vertical_alignment="center"):
                    measure = _choose_measure()
                    download_curves(lambda: told_apart((job.name, job.run) for job in compared))
                plot = st.container(gap=None)
            elif jobs:
                invitation("Compare runs", "Tick some, and their curves are laid over each other.")

    busy = [job for job in jobs if job.busy]
    for job in jobs:
        if job not in busy:
            summaries[job].html(job_summary(job))

    def draw() -> None:
        for job in busy:
            summaries[job].html(job_summary(job))
        if compared:
            with plot:
                runs = told_apart((job.name, job.run) for job in reversed(compared))
                best = "higher" if measure == "accuracy" else "lower"
                st.html(titled(f"Validation {measure}", "", f"{best} and sooner is better"))
                chart(overlay(runs, measure), "compared_runs", height=340, revision=measure)

    live(busy[0] if busy else None, draw)


def _open(files: list[UploadedFile]) -> list[str]:
    """One bad file among a class's doesn't stop the others."""
    allowance, problems = lab().allowance, []
    for file in files:
        try:
            run, name = read_run(file, file.name, allowance.run, allowance.history_bytes(1))
        except InputError as error:
            problems.append(str(error))
            continue
        # Everybody has a "Run 1". It is the file's name that tells whose it is.
        if not name or file.name != file_name(name, SUFFIX):
            name = ": ".join(filter(None, [PurePath(file.name).stem, name]))
        try:
            job = lab().start(visitor(), [run], kind=OPENED, name=name[:MAX_NAME], paused=True)
            job.kept = True
        except InputError as error:
            problems.append(f"Can't open {file.name}. {error}")
    return problems


def _is_compared(job: Job) -> bool:
    return job.id in note("compared_jobs", frozenset[str]())


def _choose_measure() -> Measure:
    st.segmented_control(
        "Compare by",
        get_args(Measure),
        format_func=str.capitalize,
        required=True,
        label_visibility="collapsed",
        **remembered("compared_by", "accuracy"),
    )
    measure: Measure = note("compared_by", "accuracy")
    return measure


def _show_row(job: Job) -> DeltaGenerator:
    """Returns the place for the job's summary, which changes while it trains."""

    def compare(ticked: bool) -> None:
        others = {j.id for j in visitor().jobs if j is not job and _is_compared(j)}
        remember("compared_jobs", others | {job.id} if ticked else others)

    with st.container(horizontal=True, vertical_alignment="center", key=f"job_{job.id}"):
        st.checkbox(
            f"Compare {plain(job.name)}",
            label_visibility="collapsed",
            disabled=len(job.runs) > 1,
            **bound(f"compare_{job.id}", _is_compared(job), compare),
        )
        st.text_input(
            "Name",
            max_chars=MAX_NAME,
            label_visibility="collapsed",
            width=170,
            **bound(f"name_{job.id}", job.name, partial(_rename, job)),
        )
        summary = st.container(key=f"summary_{job.id}")
        if st.button("Open", key=f"open_{job.id}"):
            _reopen(job)
        more = st.popover("More", key=f"more_{job.id}", on_change="rerun")
        if more.open:
            with more, st.container(width=260, gap="xsmall"), reporting():
                _show_more(job)
    return summary


def _rename(job: Job, name: str) -> None:
    if name := " ".join(name.split()):
        job.name, job.kept = name, True
        if len(job.runs) == 1 and job.kind not in PAGES:
            job.names = (name,)


def _reopen(job: Job) -> None:
    if job.kind in PAGES:
        remember(f"{job.kind}_job", job.id)
        if PAGES[job.kind] == "race":
            remember("race_tab", job.kind)
    else:
        show_job(job)
        # Its data comes along with its settings, so that Train repeats it.
        if (data := lab().data_of(visitor(), job.run)) in (lab().mnist, *visitor().datasets):
            visitor().chosen_data = None if data is lab().mnist else data
    go_to(PAGES.get(job.kind, "playground"))


def _show_more(job: Job) -> None:
    places = told_apart((name, index) for index, name in enumerate(job.names))
    name = st.selectbox("Run to save or train on", list(places)) if len(places) > 1 else job.name
    index = places.get(name, 0)
    download_run(job, index, name)
    download_curves(lambda: {n: job.runs[i] for n, i in places.items()}, key=f"csv_{job.id}")
    if len(places) == 1 and st.button("Look inside", icon=":material/search:", width="stretch"):
        remember("inside_job", job.id)
        go_to("inside")
    _show_train_on(job.runs[index], name)
    delete = partial(lab().delete, visitor(), job)
    label = f"Delete all {len(places)} runs" if len(places) > 1 else "Delete"
    st.button(label, icon=":material/delete:", width="stretch", on_click=delete)


def _show_train_on(run: Run, name: str) -> None:
    """A copy trains on, so that what was named or handed in stays as it is."""
    if run.status == "diverged" or (run.over and run.experiment.schedule != "constant"):
        return
    if (data := lab().data_of(visitor(), run)) is None:
        st.caption(f"To train on, first add {plain(run.source.name)} under Your own data.")
        return
    with st.container(horizontal=True, vertical_alignment="bottom", wrap=False, gap="xsmall"):
        if run.over:
            about = "How many steps to add to the run."
            more = st.number_input("More steps", 1, None, run.total_steps, 100, help=about)
        if st.button("Train on", icon=":material/play_arrow:", width="stretch"):
            longer = run.extended(more) if run.over else run
            name = f"{name}, trained on"[:MAX_NAME]
            _reopen(lab().start(visitor(), [longer], data, name=name, pace=pace()))
