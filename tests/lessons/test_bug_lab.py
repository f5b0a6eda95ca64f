"""The faults do what they are said to, and the gradient check sees those that it can."""

import numpy as np
import pytest
from scipy.special import expit

from core.layers import Context, Layer
from core.layers.base import Training
from core.losses import Loss
from core.network import Network
from core.optimizers import Optimizer
from playground.lessons.bugs.walk import first_wrong
from playground.lessons.catalogue import lesson_named


def bug_lab(mended=""):
    return lesson_named("bug-lab", {"mended": mended})


def test_with_everything_mended_it_is_the_plain_tiny_cnn():
    yours = bug_lab("all").lineup["Yours"]
    assert (yours.layers, yours.loss) == ("tiny-cnn", "cross-entropy")


@pytest.mark.parametrize(
    ("mended", "place"),
    [
        ("", "Diagonal squared error"),
        ("loss", "Flipped sigmoid"),
        ("loss sigmoid", "Reversing flatten"),
        ("loss sigmoid flatten", "Slopeless ReLU"),
        ("loss sigmoid flatten pixels", "Slopeless ReLU"),
        ("loss sigmoid flatten relu", None),
        ("loss sigmoid flatten relu pixels", None),
        ("all", None),
    ],
)
def test_the_check_stops_at_the_last_faulty_derivative(mended, place, mnist):
    wrong = first_wrong(bug_lab(mended).checkup(mnist).stops)
    assert (wrong and wrong.title) == place


def test_the_check_cant_see_the_pixels_or_the_init(mnist):
    checkup = bug_lab().checkup(mnist)
    assert [fault.name for fault in checkup.unseen] == ["pixels", "init"]
    assert "can't see what is wrong with the pixels and the starting weights" in checkup.verdict


@pytest.mark.parametrize("name", ["dropout-slip", "adagrad-slip", "relu-slip"])
def test_the_slips_pass_the_check(name, mnist):
    exercise = lesson_named(name)
    checkup = exercise.checkup(mnist)
    assert first_wrong(checkup.stops) is None
    assert checkup.unseen == list(exercise.faults)


def test_a_switch_mends_one_fault_and_breaks_it_again():
    lab = bug_lab("loss")
    relu = next(fault for fault in lab.faults if fault.name == "relu")
    assert lab.switched(relu, True) == bug_lab("RELU, loss")
    assert lab.switched(relu, True).switched(relu, False) == lab


def test_faulty_parts_are_in_no_menu():
    for family in Layer, Loss, Optimizer:
        assert not [kind for kind in family.kinds().values() if "lessons" in kind.__module__]


def test_the_flipped_sigmoid_is_the_mirror_image():
    x = np.linspace(-5, 5, 11)
    np.testing.assert_allclose(Layer.parse("flipped-sigmoid").function(x), expit(-x))


def test_faint_weights_and_biases_fill_their_range():
    network = Network.create(bug_lab().lineup["Yours"].architecture())
    conv, hidden, last = filter(None, network.parameters)
    for parameters, units in (conv, 2), (hidden, 100), (last, 10):
        limit = 0.01 / units**0.5
        assert 0.9 * limit < np.abs(parameters["weight"]).max() <= limit * 1.0001
        assert 0 < np.abs(parameters["bias"]).max() <= limit * 1.0001


def test_the_diagonal_error_leaves_out_the_other_classes():
    # p = ¼, ¾ and t = 1, 0: (p − t) · p · (1 − p)
    _, gradient = Loss.parse("diagonal-error")(np.log([[1.0, 3.0]]), np.array([0]))
    np.testing.assert_allclose(gradient, [[-9 / 64, 9 / 64]])


def test_lopsided_dropout_keeps_the_share_that_it_should_drop():
    layer, x = Layer.parse("lopsided-dropout 0.2"), np.ones((100, 100))
    in_training = Context({}, training=Training(0, np.random.default_rng(0)))
    assert layer.forward(x, in_training)[0].mean() == pytest.approx(0.2, abs=0.02)
    assert layer.forward(x, Context({}))[0].mean() == pytest.approx(0.8)


def test_forgetful_adagrad_never_slows_down():
    optimizer, w = Optimizer.parse("forgetful-adagrad"), np.zeros(2)
    state = optimizer.init(w)
    for step in range(1, 5):
        optimizer.update(w, np.array([3.0, -0.01]), state, 0.1, step)
    np.testing.assert_allclose(w, [-0.4, 0.4], rtol=1e-5)


def test_without_its_relu_a_network_is_linear():
    network = Network.create(lesson_named("relu-slip").lineup["Yours"].architecture())
    a, b = np.random.default_rng(0).standard_normal((2, 3, 28, 28))
    np.testing.assert_allclose(
        network.logits(a + b), network.logits(a) + network.logits(b), atol=1e-4
    )
