"""Running a lesson, changing it, and taking it to another page."""

from dataclasses import replace

import streamlit as st

from core.experiment import Experiment
from playground.lessons.base import Lesson
from playground.runs.job import Job
from playground.views.lessons import state
from playground.widgets.current import show_job, use_settings
from playground.widgets.current_race import use_race
from playground.widgets.live import transport
from playground.widgets.pages import go_to, share_link
from playground.widgets.problems import reporting
from playground.widgets.session import bound, visitor


def run_controls(lesson: Lesson, job: Job | None) -> None:
    if lesson.lineup:
        own = job if job and job.plan == lesson else None
        transport(own, start=lambda: state.start(lesson), reset=lambda: state.show_job(None))
    else:
        st.button(
            "Run",
            key="lesson_run",
            icon=":material/play_arrow:",
            type="primary",
            width=112,
            on_click=lambda: state.run_now(lesson),
        )
    if lesson.variants:
        st.segmented_control(
            "Variant",
            list(lesson.variants),
            format_func=lesson.variants.__getitem__,
            required=True,
            label_visibility="collapsed",
            help="The same question under other settings.",
            **bound(
                f"lesson_variant_{lesson.name}",
                lesson.variant,
                lambda variant: state.change(lesson.changed(variant=variant)),
            ),
        )


def ways_out(lesson: Lesson) -> None:
    _share(lesson)
    race = lesson.race()
    targets = {"The Race": None} if race or lesson.surface else {}
    places = targets | {f"The Playground: {name}": e for name, e in lesson.playable().items()}
    about = "Take these settings to another page, and change whatever you like."
    if place := st.menu_button("Open in", list(places), key="lesson_open", help=about):
        with reporting():
            if experiment := places[place]:
                use_settings(_fully_scored(experiment))
                show_job(None)
            elif race:
                use_race(replace(race, base=_fully_scored(race.base)))
            else:
                visitor().notes.update(race_tab="surface", surface=lesson.surface)
            go_to("playground" if experiment else "race")


def _share(lesson: Lesson) -> None:
    popover = st.popover("Seed & link", key="lesson_share", on_change="rerun")
    if not popover.open:
        return
    with popover:
        if not lesson.surface:
            st.number_input(
                "Seed",
                step=1,
                width=200,
                help=Lesson.model_fields["seed"].description,
                **bound("lesson_seed", lesson.seed, lambda s: state.change(lesson.changed(seed=s))),
            )
        with st.container(width=420, gap="xxsmall"):
            share_link("lessons", None, **lesson.as_query())
            st.caption("It opens this lesson with these settings.")


def _fully_scored(experiment: Experiment) -> Experiment:
    """Lessons score less often, to save time. That changes no weight."""
    fields = Experiment.model_fields
    return experiment.changed(**{name: fields[name].default for name in ("checks", "score_test")})
