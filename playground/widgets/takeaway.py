"""Taking a run away: as a link, a file, a table, a script or a command."""

from collections.abc import Callable, Mapping

import streamlit as st

from core.data.dataset import Dataset
from core.experiment import Experiment
from core.export import command_line, curves_csv, data_path, file_name, python_script
from core.run import Run, Source
from core.runfile import SUFFIX, run_to_bytes
from playground.runs.job import Job
from playground.server import lab
from playground.widgets.current import follows
from playground.widgets.pages import share_link
from playground.widgets.problems import plain
from playground.widgets.session import visitor

THIS_RUN, NEW_SETTINGS = "This run", "The new settings"


def takeaway(job: Job | None, settings: Experiment) -> None:
    """One popover, for the run on show or else for the settings."""
    popover = st.popover("Save & share", key="takeaway", on_change="rerun")
    if not popover.open:
        return
    with popover, st.container(width=520, gap="xsmall"):
        if job:
            with st.container(horizontal=True, wrap=False):
                download_run(job, 0, job.name)
                download_curves(lambda: {job.name: job.run})
        if not job or (not follows(job.run, settings) and _asks_for_new_settings()):
            _show_recipes(settings, lab().data(visitor()))
        elif job.run.begun_from is None:
            _show_recipes(job.run.experiment, job.run.source)
        else:
            st.caption(
                f"This run began from the weights of “{plain(job.run.begun_from)}”, so no link "
                "or script can repeat it. Its file holds all of it."
            )


def download_run(job: Job, index: int, name: str) -> None:
    """The file is made at the click, from the run as it is by then."""
    st.download_button(
        "Save the run",
        lambda: run_to_bytes(job.runs[index], name),
        file_name(name, SUFFIX),
        "application/octet-stream",
        key=f"save_{job.id}",
        icon=":material/download:",
        width="stretch",
        on_click="ignore",
        help="Its settings, curves and weights in one file, to open under Data, My runs.",
    )


def download_curves(named_runs: Callable[[], Mapping[str, Run]], key: str = "curves_csv") -> None:
    st.download_button(
        "Curves as CSV",
        lambda: curves_csv(named_runs()),
        "curves.csv",
        "text/csv",
        key=key,
        icon=":material/table:",
        width="stretch",
        on_click="ignore",
        help="A row for each step. For a picture, use the camera button on a chart.",
    )


def _asks_for_new_settings() -> bool:
    choice = st.segmented_control(
        "Repeat",
        [THIS_RUN, NEW_SETTINGS],
        default=THIS_RUN,
        required=True,
        help="You have changed the settings since this run began.",
    )
    return choice == NEW_SETTINGS


def _show_recipes(experiment: Experiment, data: Source | Dataset) -> None:
    own = None if data.fingerprint == lab().mnist.fingerprint else data
    link, script, command = st.tabs(["Link", "Python", "Command line"])
    with link:
        share_link("", experiment)
        also = f" It doesn't hold the data, {plain(data.name)}." if own else ""
        st.caption(f"It opens the Playground with these settings and this seed.{also}")
    for tab, code, language in (
        (script, python_script(experiment, own), "python"),
        (command, command_line(experiment, own), "bash"),
    ):
        with tab:
            st.code(code, language, wrap_lines=True)
            where = f" Run it where your data is, as {plain(data_path(own))}." if own else ""
            st.caption(f"It trains to the same weights.{where}")
