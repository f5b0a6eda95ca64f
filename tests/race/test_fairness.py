from dataclasses import replace

import numpy as np
import pytest

from core.experiment import Experiment
from core.layers import Dropout
from core.learner import Learner
from core.race.race import Race
from core.training import begin, fit
from playground.runs.job import ROUNDS
from playground.runs.lab import Lab

BASE = Experiment(layers="dense 12, relu, dense 10", steps=100, batch_size=16, dropout=0.3, seed=7)


@pytest.fixture
def first_steps(monkeypatch, digits):
    """What three real steps of an experiment start from, learn from and drop."""
    masks, batches = [], []
    kept, batch = Dropout.kept, Learner.batch
    monkeypatch.setattr(Dropout, "kept", lambda *a: masks.append(kept(*a)) or masks[-1])
    monkeypatch.setattr(Learner, "batch", lambda *a: batches.append(batch(*a)) or batches[-1])

    def record(experiment):
        masks.clear()
        batches.clear()
        run = begin(experiment, digits)
        learner = Learner(run, digits)
        for step in range(3):
            learner.learn(step)
        return {
            "weights": run.values[: run.architecture.weight_count],
            "images": np.concatenate([images for images, _ in batches]),
            "masks": np.array(masks),
        }

    return record


@pytest.mark.parametrize(
    ("setting", "values", "shared"),
    [
        ("optimizer", ("sgd", "adam"), {"weights", "images", "masks"}),
        ("lr", ("0.1", "0.001"), {"weights", "images", "masks"}),
        ("batch-norm", ("false", "true"), {"weights", "images", "masks"}),
        ("init", ("he", "0.01"), {"images", "masks"}),
        ("dropout", ("0.2", "0.5"), {"weights", "images"}),
        ("batch-size", ("8", "16"), {"weights"}),
        ("preset", ("two-layer", "deep-mlp"), {"images"}),
    ],
)
def test_entrants_share_all_that_their_settings_allow(first_steps, setting, values, shared):
    one, other = map(first_steps, Race(BASE, setting, values, 1).experiments())
    assert one["masks"].size
    assert {name for name in one if np.array_equal(one[name], other[name])} == shared


def test_what_cannot_be_equal_is_still_drawn_from_the_same_luck(first_steps):
    def pair(setting, *values):
        return map(first_steps, Race(BASE, setting, values, 1).experiments())

    small, large = pair("init", "0.01", "0.5")
    np.testing.assert_allclose(50 * small["weights"], large["weights"], rtol=1e-5)
    few, many = pair("batch-size", "8", "16")
    assert np.array_equal(few["images"], many["images"][:24])
    light, heavy = pair("dropout", "0.2", "0.5")
    assert (light["masks"] >= heavy["masks"]).all()


def test_another_seed_shares_nothing(first_steps):
    first, _, second, _ = map(
        first_steps, Race(BASE, "optimizer", ("sgd", "adam"), 2).experiments()
    )
    assert not any(np.array_equal(first[name], second[name]) for name in first)


def test_entrants_advance_together_on_one_worker_and_equal_runs_trained_alone(digits):
    race = Race(BASE, "optimizer", ("sgd", "momentum", "adam"), 2)
    race = replace(race, rates=(0.1, 1000, 0.01))
    with Lab(workers=1) as lab, lab.connection("") as visitor:
        job = lab.start(visitor, race.experiments(), digits, paused=True)
        job.step(2)
        list(lab.watch(job))
        assert {run.step for run in job.runs if not run.over} == {2}
        job.resume()
        for _ in lab.watch(job):
            steps = [run.step for run in job.runs if run.status != "diverged"]
            assert max(steps) - min(steps) <= 2 * BASE.steps / ROUNDS + 1

    sgd, momentum, adam = race.entrants(job.runs)
    assert (sgd.diverged, momentum.diverged, adam.diverged) == (0, 2, 0)
    for entrant, optimizer, rate in (sgd, "sgd", 0.1), (adam, "adam", 0.01):
        for seed, run in zip((7, 8), entrant.runs, strict=True):
            alone = fit(BASE.changed(optimizer=optimizer, lr=rate, seed=seed), digits)
            assert np.array_equal(run.values, alone.values)
            assert np.array_equal(run.curve["loss"], alone.curve["loss"])
