import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from core.data.dataset import Dataset, as_inputs
from core.data.split import batch_at, split
from core.errors import InputError
from core.experiment import Experiment
from core.trace import Trace
from core.training import advance, begin, fit, train

BUSY = Experiment(steps=24, batch_norm=True, dropout=0.2, augment=0.5, schedule="cosine")


def assert_same(one, other):
    assert_array_equal(one.values, other.values)
    assert_array_equal(one.curve["loss"], other.curve["loss"])
    assert (one.checks, one.test) == (other.checks, other.test)


def test_the_defaults_reach_98_percent():
    assert fit(Experiment(checks=1)).test_accuracy >= 0.98


def test_a_seed_fixes_everything(digits):
    assert_same(fit(BUSY, digits), fit(BUSY, digits))
    assert (fit(BUSY.changed(seed=1), digits).values != fit(BUSY, digits).values).any()


def test_neither_stopping_nor_looking_changes_a_run(digits):
    run = begin(BUSY, digits)
    while not run.over:
        run = advance(run, digits, seconds=0)
        run.model.probabilities(as_inputs(digits.images[:2]))
        Trace(run.model.network, as_inputs(digits.images[:2])).backward(np.ones((2, 10)))
    assert_same(run, fit(BUSY, digits))


@pytest.mark.parametrize("layers", ["simple-cnn", "lenet", "deep-cnn"])
def test_threads_change_no_bit(digits, layers):
    experiment = Experiment(layers=layers, steps=2)
    assert_same(fit(experiment, digits), fit(experiment, digits, threads=3))


def test_a_second_run_leaves_the_first_ones_answers_alone(digits):
    first, images = fit(BUSY, digits), as_inputs(digits.images[:5])
    before = first.model.probabilities(images)
    fit(BUSY.changed(seed=5), digits)
    assert_array_equal(first.model.probabilities(images), before)
    assert before.dtype == first.values.dtype == np.float32


def test_a_rate_changed_on_the_way_is_reproduced_by_the_settings(digits):
    changed = fit(advance(begin(BUSY, digits), digits, until=10).with_rate(0.02), digits)
    assert changed.experiment.rate_changes == ((10, 0.02),)
    assert_same(changed, fit(changed.experiment, digits))
    assert (changed.curve["loss"] == fit(BUSY, digits).curve["loss"]).sum() == 11


def test_training_goes_on_for_every_epoch_from_batch_one_up(digits):
    run = fit(Experiment(layers="tiny-cnn", batch_size=1, train_size=40, epochs=5), digits)
    assert run.step == 200
    assert run.checks[-1].train_accuracy > 0.8


def test_each_epoch_sees_every_example_once():
    seen = np.concatenate([batch_at(np.arange(10), step, 4, seed=3) for step in range(5)])
    assert sorted(seen[:10]) == sorted(seen[10:]) == list(range(10))
    assert list(seen[:10]) != list(seen[10:])


def test_mnist_splits_into_separate_parts_and_a_subset_is_balanced(mnist):
    parts = split(mnist)
    assert (len(parts.train), len(parts.validation)) == (55_000, 5_000)
    assert sorted([*parts.train, *parts.validation]) == list(range(60_000))
    assert list(parts.test) == list(range(60_000, 70_000))
    assert list(np.bincount(mnist.labels[split(mnist, 300).train])) == [30] * 10


def test_data_sorted_by_class_splits_fairly(mnist):
    labels = np.repeat(np.arange(4), [400, 300, 200, 100])
    parts = split(Dataset("Sorted", mnist.images[:1000], labels, tuple("abcd")))
    for part in parts.validation, parts.test:
        assert_allclose(np.bincount(labels[part]), [40, 30, 20, 10], atol=1)


def test_the_test_set_is_scored_only_at_the_end(digits):
    *earlier, last = (advance(begin(BUSY, digits), digits, until=23), *train(BUSY, digits))
    assert all(run.test_accuracy is None for run in earlier)
    test = split(digits).test
    answers = last.model.probabilities(as_inputs(digits.images[test])).argmax(axis=1)
    assert last.test_accuracy == (answers == digits.labels[test]).mean()


def test_weight_decay_shrinks_weights_and_not_biases(digits):
    plain = Experiment(layers="two-layer", optimizer="sgd", lr=0.1, steps=1)
    start, without = begin(plain, digits).model.network, fit(plain, digits).model.network
    decayed = fit(plain.changed(weight_decay=0.5), digits).model.network
    expected = without.parameters[0]["weight"] - 0.05 * start.parameters[0]["weight"]
    assert_allclose(decayed.parameters[0]["weight"], expected, atol=1e-7)
    assert_array_equal(decayed.parameters[0]["bias"], without.parameters[0]["bias"])


def test_the_cosine_schedule_warms_up_and_decays():
    rates = [Experiment(lr=1, schedule="cosine").rate_at(s, 1000) for s in (0, 50, 100, 550, 999)]
    assert_allclose(rates, [0, 0.5, 1, 0.5, 0], atol=0.01)


@pytest.mark.parametrize(
    "settings", [{"lr": 1000}, {"init": 100, "layers": "dense 99," * 30 + "dense 10"}]
)
def test_a_diverging_run_stops_keeps_its_curve_and_still_answers(digits, settings):
    run = fit(Experiment(**{"layers": "deep-mlp", "optimizer": "sgd"} | settings), digits)
    assert run.status == "diverged"
    assert len(run.curve) == run.step < run.total_steps
    assert np.isfinite(run.curve["loss"]).all()
    assert np.isfinite(run.model.probabilities(as_inputs(digits.images[:2]))).all()


def test_history_stays_within_its_budget_however_long_a_run_goes_on(digits):
    run = fit(Experiment(layers="dense 10", steps=300), digits)
    for _ in range(3):
        run = fit(run.extended(300), digits)
    assert len(run.history) <= 24
    assert (run.history[0].step, run.history[-1].step) == (0, 1200)


def test_a_run_refuses_other_data(digits, mnist):
    with pytest.raises(InputError, match="learns from Some digits"):
        advance(begin(BUSY, digits), mnist)
