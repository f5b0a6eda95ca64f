"""The Class page: how to join, the board, and the teacher's controls."""

from html import escape

import segno
import streamlit as st

from core.export import csv_table
from playground.charts.board import Cost, board_chart, board_table
from playground.charts.tiles import titled
from playground.runs.board import MAX_NICKNAME, Board, can_post
from playground.runs.classroom import Classroom, machine_load
from playground.runs.job import Job
from playground.runs.visitor import Visitor
from playground.server import classroom, lab
from playground.widgets.chart import chart, invitation
from playground.widgets.problems import action, plain
from playground.widgets.session import visitor

COSTS: tuple[Cost, ...] = ("parameters", "steps")


def show() -> None:
    room = classroom()
    assert room is not None
    first = "Board" if visitor().jobs else "Join"
    first = st.session_state.setdefault("class_first_tab", first)
    join, board, teacher = st.tabs(
        ["Join", "Board", "Teacher"], default=first, key="class_tab", on_change="rerun"
    )
    if join.open:
        with join:
            _show_address(room)
    if board.open:
        with board:
            _post_form(room.board)
            # Only the projector keeps looking, so that idle students cost nothing.
            st.fragment(_show_board, run_every=2 if visitor().is_teacher else None)(room.board)
    if teacher.open:
        with teacher:
            if visitor().is_teacher:
                _board_controls(room.board)
                st.fragment(_show_load, run_every=2)(room.board)
            else:
                _sign_in_form(room)


def _show_address(room: Classroom) -> None:
    address = room.addresses[0]
    if len(room.addresses) > 1:
        about = "This machine is on several networks. Choose the one that the class is on."
        address = st.selectbox("Network", room.addresses, help=about, width=280)
    code = segno.make(address, micro=False).png_data_uri(border=3)
    st.html(
        f'<div class="join"><img class="sheet" alt="QR code of the address" src="{code}">'
        f"<div><span>Scan this, or type</span><b>{escape(address)}</b></div></div>"
    )


def _post_form(board: Board) -> None:
    mnist = lab().mnist.fingerprint
    jobs = {job.id: job for job in reversed(visitor().of_kind("run")) if can_post(job, mnist)}
    if not jobs:
        st.caption("Finish a run on the Playground, and you can post it here.")
        return

    def post() -> None:
        state = st.session_state
        board.post(visitor(), jobs[state.posted_run], state.nickname, mnist)

    with st.form("post", border=False), st.container(horizontal=True, vertical_alignment="bottom"):
        st.text_input(
            "Nickname",
            board.nickname(visitor()),
            MAX_NICKNAME,
            key="nickname",
            help="Everybody will see it on the board.",
            width=200,
        )
        st.selectbox(
            "Run",
            list(jobs),
            format_func=lambda key: f"{jobs[key].name}: {jobs[key].run.validation.accuracy:.2%}",
            key="posted_run",
            help="Your finished runs on MNIST, with their validation accuracy.",
            width=220,
        )
        st.form_submit_button("Post", type="primary", on_click=action(post))


def _show_board(board: Board) -> None:
    if not (ranking := board.ranking):
        invitation("Nobody has posted yet", "Who gets the most accuracy from the least network?")
    else:
        for column, cost in zip(st.columns(2), COSTS, strict=True):
            with column, st.container(gap=None):
                st.html(
                    titled(f"Accuracy for its {cost}", "", "orange: nobody did better with fewer")
                )
                chart(board_chart(ranking, cost), f"board_{cost}", height=340)
        st.html(board_table(ranking))
    if not visitor().is_teacher:
        st.button("Refresh", icon=":material/refresh:")


def _sign_in_form(room: Classroom) -> None:
    with st.form("sign_in", clear_on_submit=True, border=False, width=360):
        about = "It is printed in the terminal where the app was started."
        st.text_input("Secret", type="password", key="secret", help=about, autocomplete="off")
        sign_in = action(lambda: room.sign_in(visitor(), st.session_state.secret))
        st.form_submit_button("Sign in", type="primary", on_click=sign_in)


def _board_controls(board: Board) -> None:
    def as_csv() -> str:
        rows = [post[2:] for post in board.ranking]
        return csv_table(
            ["nickname", "validation_accuracy", "parameters", "steps", "settings"], rows
        )

    with st.container(horizontal=True):
        st.download_button("Download the board", as_csv, "board.csv", "text/csv", on_click="ignore")
        with st.popover("Clear the board"):
            st.button("Remove every post", on_click=board.clear)
        st.button("Stop all runs", on_click=_stop_all)


def _show_load(board: Board) -> None:
    busy, (cpu, memory) = _busy_jobs(), machine_load()
    with st.container(horizontal=True):
        st.metric("Connected", sum(other.connections > 0 for other in lab().visitors))
        st.metric("Training", len(busy))
        st.metric("Processor", f"{cpu:.0%}")
        st.metric("Memory", f"{memory / 1e9:.2f} GB")
    for owner, job in busy:
        who = board.nickname(owner) or f"Visitor {owner.number}"
        size = f"{len(job.runs)} × {job.run.architecture.parameter_count:,} parameters"
        with st.container(horizontal=True, vertical_alignment="center", wrap=False):
            st.progress(job.progress, plain(f"{who}: a {job.kind}, {size}"))
            st.button("Stop", key=f"stop_{job.id}", on_click=_stop, args=(job,), size="small")


def _busy_jobs() -> list[tuple[Visitor, Job]]:
    present = (other for other in lab().visitors if other.present)
    return [(owner, job) for owner in present for job in owner.jobs if job.busy]


def _stop(job: Job) -> None:
    job.fail("The teacher stopped this run.")


def _stop_all() -> None:
    for _, job in _busy_jobs():
        _stop(job)
