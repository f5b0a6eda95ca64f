"""Every tab, for awkward networks and data. Streamlit runs the page here without a browser."""

import sys
import threading
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest
from streamlit.testing.v1 import AppTest

from core.data.dataset import Dataset
from core.experiment import Experiment
from core.inside.blocks import blocks
from core.layers import Layer
from core.training import advance, begin, fit
from playground import server
from playground.runs.identity import COOKIE
from playground.runs.job import Job
from playground.runs.visitor import Visitor

TABS = ["Layers", "Arithmetic", "Filters", "Pixels", "Learning", "Signals", "Mistakes"]
MARKUP = "<img src=x onerror=alert(1)>"


class TopHalf(Layer):
    """A layer that the page has never heard of, and that changes the shape."""

    name = "tophalf"
    title = "Top half"
    listed = False

    def output_shape(self, shape):
        return (shape[0] // 2, *shape[1:])

    def forward(self, x, context):
        half = len(x) // 2
        return x[:half], lambda dy: np.concatenate([dy, np.zeros_like(x[half:])])


def script():
    from playground.views.inside import show

    show()


@pytest.fixture
def page(monkeypatch, digits):
    """A visitor of a lab without workers: `add` a job for them, and `open` a tab."""
    visitor = Visitor(1, 0)
    lab = SimpleNamespace(
        mnist=digits, visitors=[visitor], visitor=lambda _: visitor, data_of=lambda *_: None
    )
    # Streamlit replaces __main__, which workers spawned by later tests would then run.
    monkeypatch.setitem(sys.modules, "__main__", sys.modules["__main__"])
    monkeypatch.setattr(server, "_labs", [lab])
    monkeypatch.setattr("streamlit.context", SimpleNamespace(cookies={COOKIE: ""}))

    app = AppTest.from_function(script, default_timeout=60)

    def add(runs, data, **options):
        job = Job(runs, data, threading.Condition(), **{"kind": "run", "name": "Run"} | options)
        visitor.jobs += (job,)
        return job

    def open_tab(tab, **notes):
        visitor.notes.update(inside_tab=tab, **notes)
        app.run()
        assert not app.exception, (tab, app.exception[0].message, app.exception[0].stack_trace)
        return app

    return SimpleNamespace(add=add, open=open_tab, visitor=visitor)


def text_of(app):
    elements = [*app.get("html"), *app.get("bidi_component")]
    return "".join(str(element.proto) for element in elements)


@pytest.fixture(scope="module")
def few(digits):
    return Dataset("Few", digits.images[:120], digits.labels[:120])


@pytest.mark.parametrize(
    "settings",
    [
        {"layers": "dense 10", "init": 0},
        {"layers": "avgpool 2, conv 3x2x9 stride=2 pad=2, bn, tanh, maxpool 3 pad=1, dense 10"},
        {"layers": "dropout 0.2, conv 1x28x28, sigmoid, dense 1, dropout, dense 10"},
        {"layers": "tophalf, conv 9x3x3, tophalf, relu, dense 120, tophalf, dense 10"},
        {"layers": "conv 2x3x3, relu, " + "dense 50, relu, " * 14 + "dense 10", "init": 100},
    ],
)
def test_every_tab_shows_any_stack(page, few, settings):
    run = fit(Experiment(steps=2, batch_size=8, **settings), few)
    page.visitor.notes["inside_job"] = page.add([run], few).id
    for tab in TABS:
        assert 'class=\\"question' in text_of(page.open(tab, inside_im2col=True))
    for block in blocks(run.architecture)[1:3]:
        for tab in "Arithmetic", "Filters":
            page.open(tab, inside_block=block.name, inside_unit=999, inside_row=999)


def test_class_names_stay_text_however_many(page, digits):
    names = tuple(f"{MARKUP}{number}" for number in range(35))
    data = Dataset("Many", digits.images[:140], np.arange(140) % 35, names)
    run = fit(Experiment(layers="two-layer", steps=2), data)
    page.visitor.notes["inside_job"] = page.add([run], data).id
    shown = "".join(text_of(page.open(tab)) for tab in TABS)
    assert "&lt;img src=x" in shown
    assert MARKUP not in shown


def test_a_run_without_its_data_or_history_says_what_is_missing(page, trained):
    page.visitor.notes["inside_job"] = page.add([replace(trained, history=())], None).id
    shown = {tab: text_of(page.open(tab)) for tab in TABS}
    assert [tab for tab in TABS if "Its data isn" in shown[tab]] == ["Filters", *TABS[-2:]]
    assert [tab for tab in TABS if "No history" in shown[tab]] == ["Learning"]


def test_a_races_later_seeds_claim_no_history_that_they_lack(page, few):
    def without_history(**settings):
        run = begin(Experiment(layers="two-layer", optimizer="sgd", steps=50, **settings), few)
        return advance(replace(run, history=(), history_bytes=0), few, until=20)

    racing = page.add([without_history()], few, kind="race")
    captions = [caption.value for caption in page.open("Learning", inside_job=racing.id).caption]
    assert "Only its last weights are kept. A race's first seed can be replayed." in captions

    diverged = page.add([without_history(lr=1000)], few, kind="race")
    page.visitor.notes["inside_job"] = diverged.id
    for tab in TABS:
        assert "the weights that it ended with" in page.open(tab).warning[0].value


def test_the_network_follows_the_playground_the_data_page_and_deletions(page, few):
    def network(**notes):
        return page.open("Learning", **notes).selectbox("inside_network").value

    run = begin(Experiment(layers="dense 10"), few)
    assert network() == "shipped"
    first, second = page.add([run], few), page.add([run], few)
    race = page.add([run, run], few, kind="race", name="Race", names=["SGD", "Adam"])
    assert network(job=first.id) == f"{first.id}:0"
    assert network(inside_job=race.id) == network() == f"{race.id}:0"
    assert network(job=second.id) == f"{second.id}:0"
    options = page.open("Learning").selectbox("inside_network").options
    assert options[:2] == ["Race · SGD", "Race · Adam"]
    assert len(set(options)) == 5
    page.visitor.jobs = ()
    assert network() == "shipped"
