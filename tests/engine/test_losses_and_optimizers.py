import math

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import optimize, special

from core.experiment import Experiment
from core.losses import CrossEntropy, SquaredError, softmax
from core.optimizers import Optimizer
from core.training import fit

LOSSES = [CrossEntropy(), SquaredError()]


def test_losses_of_a_known_answer():
    logits, label = np.log([[0.5, 0.25, 0.25]]), np.array([1])
    assert CrossEntropy()(logits, label)[0] == pytest.approx(math.log(4))
    assert SquaredError()(logits, label)[0] == pytest.approx((0.25 + 0.5625 + 0.0625) / 2)


@pytest.mark.parametrize("loss", LOSSES)
def test_loss_gradients_match_finite_differences_for_either_kind_of_label(loss, random):
    logits, labels = random.normal(size=(4, 5)), np.array([0, 3, 3, 1])
    slopes = optimize.approx_fprime(logits.ravel(), lambda z: loss(z.reshape(4, 5), labels)[0])
    for form in labels, np.eye(5)[labels]:
        assert_allclose(loss(logits, form)[1].ravel(), slopes, atol=1e-6)


def test_huge_logits_overflow_nothing():
    logits = np.array([[1e4, 0, -1e4], [1e30, 1e30, 0]], np.float32)
    with np.errstate(over="raise", invalid="raise"):
        assert_allclose(softmax(logits), special.softmax(logits, axis=1), atol=1e-12)
        assert CrossEntropy()(logits[:1], np.array([2]))[0] == 2e4
        assert SquaredError()(logits[:1], np.array([2]))[0] == 1


# From w = 1 at rate 0.1, with the gradients 2 and then −1.
HAND_WORKED = {
    "sgd": [0.8, 0.9],
    "momentum": [0.8, 0.8 - 0.18 + 0.1],
    "nesterov": [1 - 0.18 - 0.2, 0.62 + 0.9 * -0.08 + 0.1],
    "adagrad": [0.9, 0.9 + 0.1 / math.sqrt(5)],
    "rmsprop": [1 - 0.2 / math.sqrt(0.04), 0.1 / math.sqrt(0.99 * 0.04 + 0.01)],
    "adam": [0.9, 0.9 - 0.1 * (0.08 / 0.19) / math.sqrt(0.004996 / 0.001999)],
}


@pytest.mark.parametrize("name", HAND_WORKED)
def test_two_steps_match_a_hand_calculation(name):
    optimizer, w = Optimizer.parse(name), np.ones(100_000)  # more than one chunk
    state = optimizer.init(w)
    for step, (gradient, expected) in enumerate(zip([2.0, -1.0], HAND_WORKED[name], strict=True)):
        optimizer.apply(w, np.full_like(w, gradient), state, 0.1, step + 1)
        assert_allclose(w, expected, atol=1e-6)


@pytest.mark.parametrize("name", Optimizer.kinds())
def test_each_optimizer_learns_at_its_default_rate(name, digits):
    run = fit(Experiment(layers="two-layer", optimizer=name, steps=150), digits)
    assert run.test_accuracy > 0.8
