"""The Playground's settings. Streamlit runs the page here without a browser."""

import sys
from dataclasses import replace
from types import SimpleNamespace

import pytest
from streamlit.testing.v1 import AppTest

from core.experiment import Experiment
from core.training import fit
from playground import server
from playground.runs.identity import COOKIE
from playground.runs.lab import Lab


def script():
    from playground.views.playground import show

    show()


@pytest.fixture(scope="module")
def lab():
    with Lab(workers=1) as running:
        yield running


@pytest.fixture
def app(lab, monkeypatch, request):
    monkeypatch.setattr(server, "_labs", [lab])
    monkeypatch.setattr("streamlit.context", SimpleNamespace(cookies={COOKIE: request.node.name}))
    monkeypatch.setitem(sys.modules, "__main__", sys.modules["__main__"])
    return AppTest.from_function(script, default_timeout=60)


@pytest.fixture
def visitor(lab, request):
    return lab.visitor(request.node.name)


def test_two_changes_that_reach_the_server_together_both_count(app, visitor):
    app.run()
    app.selectbox("playground_optimizer").set_value("sgd")
    app.slider("playground_dropout").set_value(0.2).run()
    assert not app.exception
    assert visitor.notes["settings"] == Experiment(optimizer="sgd", dropout=0.2)


@pytest.mark.parametrize(("seconds", "rate"), [(60, 0.1), (0, 0.001)], ids=["echo", "choice"])
def test_a_replaced_value_counts_only_once_the_browser_has_caught_up(
    app, visitor, monkeypatch, seconds, rate
):
    monkeypatch.setattr("playground.widgets.settings.ECHO_SECONDS", seconds)
    app.run().selectbox("playground_optimizer").set_value("sgd").run()
    app.selectbox("playground_lr").set_value("0.001").run()
    assert visitor.notes["settings"].rate == rate
    assert app.selectbox("playground_lr").value == str(rate)


def test_a_run_with_other_classes_is_shown_although_its_data_is_not_here(app, lab, visitor, digits):
    three = replace(digits, labels=digits.labels % 3, class_names=("a", "b", "c"))
    run = fit(Experiment(layers="dense 8, relu, dense 3", steps=2), three)
    job = lab.start(visitor, [run], kind="file")
    visitor.notes |= {"job": job.id, "settings": run.experiment}
    app.run()
    assert not app.exception
    app.button("transport_Train").click().run()
    assert visitor.latest("run").run.architecture.shapes[1:] == [(8,), (8,), (10,)]


def test_a_new_rate_steers_the_run_on_show(app, lab, visitor):
    job = lab.start(visitor, [Experiment()], paused=True)
    visitor.notes["job"] = job.id
    app.run().selectbox("playground_lr").set_value("0.003").run()
    assert job.run.experiment.rate_changes == ((0, 0.003),)


def test_a_run_on_other_data_is_not_shown_to_compare_with(app, lab, visitor, digits):
    lab.start(visitor, [fit(Experiment(layers="two-layer", steps=4), digits)], digits)
    assert "Press Train" in html_of(app.run())
    visitor.chosen_data = digits
    assert "Press Train" not in html_of(app.run())


def html_of(app):
    return "".join(element.proto.body for element in app.get("html"))


def test_a_job_that_ends_just_after_its_buttons_are_drawn_is_polled_once_more(app, monkeypatch):
    def ending():
        from unittest.mock import Mock

        from playground.widgets.live import live, transport

        job = Mock(busy=True, over=False, paused=False)
        transport(job, start=Mock(), reset=Mock())
        job.busy, job.over = False, True
        live(job, Mock())

    intervals = []
    monkeypatch.setattr(
        "streamlit.fragment", lambda poll, run_every: intervals.append(run_every) or poll
    )
    assert not AppTest.from_function(ending, default_timeout=60).run().exception
    assert intervals == [0.4]


def test_a_poll_for_an_earlier_drawing_finds_no_fragment(app):
    def polling():
        from unittest.mock import Mock

        import streamlit as st
        from streamlit.runtime.scriptrunner_utils.script_run_context import ThreadState

        from playground.widgets.live import live

        live(Mock(busy=True, paused=False), lambda: st.text(ThreadState.get().fragment_id))

    page = AppTest.from_function(polling, default_timeout=60)
    assert page.run().text[0].value != page.run().text[0].value


@pytest.mark.parametrize(("pages", "frames"), [(14, [0, 1, 2, 3]), (15, [0, 0, 0, 1])])
def test_only_a_crowd_sees_a_picture_again(app, visitor, monkeypatch, pages, frames):
    from playground.widgets.live import sparingly

    monkeypatch.setattr(visitor, "connections", pages)
    picture = sparingly(iter(range(9)).__next__)
    assert [picture() for _ in frames] == frames
