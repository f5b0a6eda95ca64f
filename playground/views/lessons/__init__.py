"""Lessons: pick a question, run it, and read the conclusion and the code behind it."""

import streamlit as st

from playground.lessons.base import Lesson
from playground.lessons.bugs.exercise import Exercise
from playground.lessons.catalogue import TOPICS, lessons
from playground.views.lessons import state
from playground.views.lessons.controls import run_controls, ways_out
from playground.views.lessons.results import show_results
from playground.views.lessons.source import show_excerpts
from playground.views.lessons.workbench import gradient_check, show_checkup, show_faults
from playground.widgets.session import bound, bound_tabs, follow_link


def show() -> None:
    follow_link(state.follow)
    job, lesson = state.job_on_show(), state.current_lesson()

    with st.container(gap="xsmall"):
        _contents(lesson)
        with st.container(gap=None, key="lesson_heading"):
            st.subheader(lesson.question, anchor=False)
            st.caption(lesson.setup)
        with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
            run_controls(lesson, job)
            if isinstance(lesson, Exercise):
                gradient_check(lesson)
            st.space("stretch")
            ways_out(lesson)

        if isinstance(lesson, Exercise):
            with st.container(horizontal=True, key="lesson_bench"):
                with st.container(key="lesson_faults", gap="xxsmall"):
                    show_faults(lesson)
                with st.container(key="lesson_symptoms", gap="xsmall"):
                    show_checkup(lesson)
                    show_results(lesson, job)
        else:
            show_results(lesson, job)
            show_excerpts(lesson.excerpts)


def _contents(lesson: Lesson) -> None:
    def of_topic(topic: str) -> list[str]:
        return [name for name, kind in lessons().items() if kind.topic == topic]

    tabs = bound_tabs(TOPICS, "lesson_topic", lesson.topic, lambda t: state.choose(of_topic(t)[0]))
    tabs[TOPICS.index(lesson.topic)].pills(
        "Lesson",
        of_topic(lesson.topic),
        format_func=lambda name: lessons()[name].title,
        required=True,
        label_visibility="collapsed",
        **bound(f"lesson_of_{lesson.topic}", lesson.name, state.choose),
    )
