"""A finished race's real paths, over a slice of the real loss."""

import streamlit as st

from core.errors import InputError
from core.race.loss_slice import LossSlice, check_shared_space, loss_slice
from core.run import Run
from playground.charts.race import entrant_styles
from playground.charts.surface import slice_contours
from playground.charts.tiles import titled
from playground.runs.job import Job
from playground.widgets.chart import chart
from playground.widgets.player import player
from playground.widgets.problems import plain
from playground.widgets.session import note, remember

_NONE: tuple[str, LossSlice | None] = ("", None)


def show_landscape(job: Job) -> None:
    about = "the greyer the ground, the higher the loss; see where they part ways"
    st.html(titled("Their paths on the real loss", "", about))
    # A path to infinity would take the whole plane for itself.
    shown = [i for i in range(len(job.plan.names)) if job.runs[i].status == "finished"]
    try:
        view = _on_request(job, [job.runs[i] for i in shown])
    except InputError as error:
        st.caption(plain(str(error)))
        return
    if view is None:
        return
    st.markdown(
        f"This plane captures **{view.share:.0%}** of their movement among "
        f"{job.run.architecture.parameter_count:,} weights. The rest is out of sight, so the "
        "ground under a point is not quite its own loss: hover over the point for that."
    )
    names, styles = job.plan.names, entrant_styles(job.plan)
    figure = slice_contours(view, [names[i] for i in shown], [styles[i] for i in shown])
    chart(figure, "landscape", height=440, revision=job.id)
    player(["landscape"], max(track.steps[-1] for track in view.tracks), power=2.5)
    st.caption(
        f"The paths that finished on the first seed. The loss, on {view.examples} training "
        f"examples, runs from {view.losses.min():.3g} to {view.losses.max():.3g} here. Movement "
        "is squared distance from the start."
    )


def _on_request(job: Job, runs: list[Run]) -> LossSlice | None:
    """A visitor keeps the slice of one race."""
    job_id, view = note("race_slice", _NONE)
    if job_id == job.id:
        return view
    check_shared_space(runs)
    place = st.empty()
    about = "Compute the loss on the plane that comes closest to the paths."
    if job.data is None or not place.button("Map the loss", help=about):
        return None
    try:
        view = loss_slice(runs, job.data, lambda share: place.progress(share, "Mapping the loss"))
    finally:
        place.empty()
    remember("race_slice", (job.id, view))
    return view
