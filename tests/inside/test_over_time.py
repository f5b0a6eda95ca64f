from dataclasses import replace

import numpy as np
import pytest

from core.data.dataset import as_inputs
from core.experiment import Experiment
from core.inside.dropout import silenced
from core.inside.health import health
from core.inside.replay import answers, moments
from core.inside.signals import histogram, signals
from core.layers import Dropout
from core.losses import CrossEntropy
from core.network import Network
from core.training import advance, begin, fit


def test_the_masks_are_those_that_training_used(digits, monkeypatch):
    used, forward = [], Dropout.forward

    def spy(layer, x, context):
        y, backward = forward(layer, x, context)
        if context.training:
            used.append((context.training.step, x.copy(), backward(np.ones_like(y)) == 0))
        return y, backward

    layers = (
        "dropout 0.1, conv 2x5x5, relu, dropout 0.3, maxpool 2, dense 9, relu, dropout, dense 10"
    )
    with monkeypatch.context() as patched:
        patched.setattr(Dropout, "forward", spy)
        run = fit(Experiment(layers=layers, steps=4, batch_size=7, seed=5, augment=0.5), digits)

    assert len(used) == 12
    for step in range(4):
        found = silenced(run, digits, step)
        (pixels, first), (_, second), (_, third) = [(x, m) for at, x, m in used if at == step]
        np.testing.assert_array_equal(found.images, pixels[:, 0].transpose(2, 0, 1))
        np.testing.assert_array_equal(found.masks[0], np.einsum("hcwb->bchw", first))
        np.testing.assert_array_equal(found.masks[3], np.einsum("hcwb->bchw", second))
        np.testing.assert_array_equal(found.masks[7], third.T)


def test_moments_end_with_the_present_of_a_run_in_training(digits):
    run = advance(begin(Experiment(layers="dense 10", steps=1000), digits), digits, until=10)
    assert [frame.step for frame in moments(run)] == [0, 1, 3, 7, 10]
    assert [frame.step for frame in moments(replace(run, history=()))] == [10]


def test_moments_of_a_diverged_run_are_all_finite(digits):
    run = fit(Experiment(layers="deep-mlp", optimizer="sgd", lr=1000, steps=50), digits)
    assert run.status == "diverged"
    assert all(np.isfinite(frame.values).all() for frame in moments(run))


def test_the_answer_for_a_digit_grows_surer(trained, digits):
    chances = answers(trained, moments(trained), as_inputs(digits.images[1]))[:, digits.labels[1]]
    assert chances[0] < 0.3 < 0.9 < chances[-1]


def test_measuring_changes_no_weight_or_running_statistic(digits):
    run = begin(Experiment(layers="two-layer", batch_norm=True, dropout=0.5), digits)
    network = run.model.network.copy()
    health(network, CrossEntropy(), as_inputs(digits.images[:9]), digits.labels[:9])
    np.testing.assert_array_equal(network.values, run.values)


def test_health_matches_a_calculation_by_hand(noisy, digits):
    network, x, labels = noisy("dense 10"), as_inputs(digits.images[:20]), digits.labels[:20]
    weight, bias = (network.parameters[0][name] for name in ("weight", "bias"))
    z = x.reshape(20, -1) @ weight.reshape(10, -1).T + bias
    error = np.exp(z) / np.exp(z).sum(axis=1, keepdims=True) - np.eye(10)[labels]
    (layer,) = health(network, CrossEntropy(), x, labels)
    assert layer.activation_std == pytest.approx(z.std())
    assert layer.weight_size == pytest.approx(np.linalg.norm(weight) / 7840**0.5)
    gradient = error.T @ x.reshape(20, -1) / 20
    assert layer.gradient_size == pytest.approx(np.linalg.norm(gradient) / 7840**0.5)


@pytest.mark.parametrize("size", [1e-30, 1e30])
def test_sizes_hold_at_the_ends_of_float32(digits, size):
    network = Network.create(Experiment(layers="dense 10").architecture())
    network.parameters[0]["weight"][:] = size
    (layer,) = health(network, CrossEntropy(), as_inputs(digits.images[:5]), digits.labels[:5])
    assert layer.weight_size / size == pytest.approx(1)


def test_dead_and_saturated_units_are_counted(digits):
    layers = "conv 4x3x3, relu, dense 5, sigmoid, dense 8, tanh, dense 10"
    network = Network.create(Experiment(layers=layers).architecture(), 0.0)
    network.parameters[0]["bias"][:] = [1, 1, 1, -1]
    network.parameters[2]["bias"][:] = [9, -9, 0, 2, -2]
    network.parameters[4]["bias"][:3] = [-3, 1, 1]
    found = health(network, CrossEntropy(), as_inputs(digits.images[:5]), digits.labels[:5])
    assert [layer.dead for layer in found] == [None, 0.25, *[None] * 5]
    assert [layer.saturated for layer in found] == [None, None, None, 0.4, None, 0.125, None]


def test_the_gradient_vanishes_towards_the_input_of_deep_sigmoids(digits):
    run = begin(Experiment(layers="dense 30, sigmoid, " * 6 + "dense 10", init="xavier"), digits)
    sizes = [layer.gradient_size for layer in signals(run, run.history[0], digits).layers[::2]]
    assert sizes == sorted(sizes)
    assert sizes[0] < sizes[-1] / 1000


def test_a_histogram_of_many_values_has_their_shape():
    edges, shares = histogram(np.random.default_rng(3).normal(5, 2, (300, 300)))
    assert edges[[0, -1]] == pytest.approx([5 - 2 * 2.576, 5 + 2 * 2.576], abs=0.5)
    assert shares.sum() == pytest.approx(0.99, abs=0.001)
    assert shares[10:30].sum() == pytest.approx(0.80, abs=0.04)  # within ±1.29 std


@pytest.mark.parametrize(("value", "total"), [(0, 1), (3e38, 1), (1e-42, 1), (np.nan, 0)])
def test_a_histogram_of_one_value_is_a_spike_there(value, total):
    edges, shares = histogram(np.full(50, value, np.float32))
    assert shares.max() == total
    assert edges == pytest.approx(np.nan_to_num(value), rel=1e-5)
