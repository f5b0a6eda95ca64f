from dataclasses import replace

import numpy as np
import pytest

from core.data.dataset import Dataset
from core.diagnosis import diagnose
from core.experiment import Experiment
from core.history import check_steps
from core.runfile import weights_only
from core.training import advance, begin, fit

BASE = Experiment(layers="two-layer", steps=150, batch_size=64, checks=4, score_test=False)
DEEP = "dense 30, relu, " * 4 + "dense 10"
FAULTS = {
    "init 0": ({"init": 0}, "vanishing signal"),
    "init 0.001": ({"layers": DEEP, "init": 0.001, "optimizer": "sgd"}, "vanishing signal"),
    "init 0.01": ({"layers": DEEP, "init": 0.01, "optimizer": "sgd"}, "vanishing signal"),
    "init 1": ({"init": 1}, "exploding signal"),
    "init 1, blowing up": (
        {"layers": DEEP, "init": 1, "optimizer": "momentum"},
        "exploding signal",
    ),
    "init 1, sigmoid": ({"layers": "dense 50, sigmoid, dense 10", "init": 1}, "saturated units"),
    "sigmoids": (
        {"layers": "dense 30, sigmoid, " * 6 + "dense 10", "optimizer": "sgd"},
        "vanishing signal",
    ),
    "rate 0.00001": ({"lr": 0.00001}, "rate too low"),
    "rate 10": ({"lr": 10}, "rate too high"),
    "rate 0.2": ({"layers": DEEP, "lr": 0.2}, "dead units"),
    "narrow": ({"layers": "dense 20, relu, " + "dense 1, relu, " * 3 + "dense 10"}, "dead units"),
    "dropout 0.9": ({"dropout": 0.9}, "too much dropout"),
    "decay 1": ({"weight_decay": 1}, "too much decay"),
    "300 images": ({"train_size": 300}, "overfitting"),
    "300 images, 3 epochs": ({"train_size": 300, "steps": None}, "too few steps"),
}
HEALTHY = [
    {},
    {"optimizer": "sgd", "init": 0.01},
    {"lr": 0.01},
    {"layers": DEEP, "optimizer": "momentum", "schedule": "cosine"},
    {"dropout": 0.5},
    {"batch_norm": True, "init": 0.001},
    {"batch_size": 4, "steps": 400},
    {"loss": "squared-error"},
    {"rate_changes": "100:0.000001"},
]


@pytest.fixture(scope="module")
def data(mnist):
    """Enough that a short run sees no example twice."""
    return Dataset("Part", mnist.images[:12_000], mnist.labels[:12_000])


def moments(experiment, data):
    run = begin(experiment, data)
    yield run
    for step in sorted({1, 2, *check_steps(run.total_steps, experiment.checks)}):
        yield (run := advance(run, data, until=step))


@pytest.mark.parametrize("fault", FAULTS)
def test_a_fault_is_named_and_the_change_really_helps(fault, data):
    settings, cause = FAULTS[fault]
    *_, run = course = list(moments(BASE.changed(**settings), data))
    found = diagnose(run, data)
    assert found.cause == cause
    assert any(character.isdigit() for character in found.evidence)
    assert not [
        early for early in course if early.step < 5 and not early.over and diagnose(early, data)
    ]
    mended = fit(found.remedy.applied_to(run).changed(checks=1), data)
    assert mended.validation_accuracy > run.validation_accuracy + 0.02


@pytest.mark.parametrize("settings", HEALTHY, ids=str)
def test_a_healthy_run_is_left_alone_from_start_to_end(settings, data):
    assert not any(diagnose(run, data) for run in moments(BASE.changed(**settings), data))


def test_hard_data_is_not_blamed_on_sound_settings(data):
    labels = np.random.default_rng(0).permutation(data.labels)
    noise = replace(data, labels=labels)
    assert not any(diagnose(run, noise) for run in moments(BASE.changed(layers=DEEP), noise))


def test_a_fault_shows_while_the_run_is_still_going(data):
    run = advance(begin(Experiment(layers="two-layer", lr=0.00001), data), data, until=60)
    assert diagnose(run, data).cause == "rate too low"


def test_the_evidence_is_the_runs_own(data):
    run = fit(BASE.changed(train_size=100), data)
    evidence = diagnose(run, data).evidence
    assert "100% of them right" in evidence
    assert f"{run.checks[-1].validation_accuracy:.0%} of those" in evidence


def test_a_rate_raised_on_the_way_is_blamed_and_not_repeated(data):
    run = fit(advance(begin(BASE, data), data, until=40).with_rate(10), data)
    found = diagnose(run, data)
    assert found.sentence.startswith(f"This run diverged at step {run.step}: the learning rate")
    assert found.remedy.applied_to(run) == BASE.changed(lr=0.001)


def test_using_all_images_keeps_the_length_of_the_run(data):
    run = fit(BASE.changed(train_size=64, steps=None, epochs=100), data)
    assert begin(diagnose(run, data).remedy.applied_to(run), data).total_steps == 100


def test_a_run_that_overflows_before_its_first_step_is_explained(data):
    run = fit(BASE.changed(layers="dense 20, relu, " * 20 + "dense 10", init=100), data)
    assert (run.step, diagnose(run, data).cause) == (0, "exploding signal")


def test_without_its_data_or_its_start_only_divergence_is_told(data):
    diverged, slow = (fit(BASE.changed(lr=rate), data) for rate in (10, 0.00001))
    assert (diagnose(diverged, None).cause, diagnose(diverged, None).remedy) == ("diverged", None)
    assert diagnose(slow, None) is None
    assert diagnose(weights_only(slow), data) is None
    assert diagnose(replace(slow, begun_from="Run 1"), data) is None
