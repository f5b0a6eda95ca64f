import numpy as np
import pytest

from core.data.dataset import Dataset, as_inputs
from core.errors import InputError
from core.experiment import Experiment
from core.gradcheck import check_gradients
from core.layers import ReLU
from core.losses import CrossEntropy, SquaredError
from core.model import Model
from core.network import Network
from core.stack import PRESETS
from core.trace import unit_weights


@pytest.mark.parametrize(
    ("file", "layers", "right"),
    [
        ("mlp-sigmoid", "dense 50, sigmoid, dense 100, sigmoid, dense 10", 9352),
        ("simple-cnn", "simple-cnn", 9890),
        ("deep-cnn", "deep-cnn", 9938),
    ],
)
def test_published_weights_score_as_published(shared, mnist, file, layers, right):
    saved = np.load(shared / "weights" / f"{file}.npz")
    network = Network.create(Experiment(layers=layers).architecture())
    for number, index in enumerate(network.architecture.fan_ins, 1):
        weight, target = saved[f"W{number}"], unit_weights(network, index)
        target[:] = (weight if weight.ndim == 4 else weight.T).reshape(target.shape)
        network.parameters[index]["bias"][:] = saved[f"b{number}"]
    answers = network.logits(as_inputs(mnist.images[-10_000:])).argmax(axis=1)
    assert (answers == mnist.labels[-10_000:]).sum() == right


def check(mnist, loss=None, **settings):
    experiment = Experiment(**settings)
    network = Network.create(experiment.architecture(), experiment.init)
    images = as_inputs(mnist.images[:3])
    return check_gradients(network, images, mnist.labels[:3], loss or CrossEntropy(), samples=4)


@pytest.mark.parametrize("preset", PRESETS)
def test_every_preset_passes_the_gradient_check(mnist, preset):
    assert all(result.agrees and not result.all_zero for result in check(mnist, layers=preset))


def test_the_check_passes_with_batch_norm_dropout_and_squared_error(mnist):
    assert all(c.agrees for c in check(mnist, SquaredError(), batch_norm=True, dropout=0.3))


def test_the_check_finds_the_layers_below_a_wrong_derivative(mnist, monkeypatch):
    monkeypatch.setattr(ReLU, "slope", lambda self, y: np.ones_like(y))
    assert {c.layer for c in check(mnist, layers="two-layer") if not c.agrees} == {0}


def test_the_check_flags_a_gradient_that_is_all_zero(mnist):
    assert [c.all_zero for c in check(mnist, layers="two-layer", init=0)] == [1, 1, 1, 0]


@pytest.mark.parametrize(
    ("init", "std"), [("he", (2 / 784) ** 0.5), ("xavier", 1 / 28), (0.3, 0.3)]
)
def test_weights_start_with_the_std_that_was_asked_for(init, std):
    network = Network.create(Experiment(layers="deep-mlp").architecture(), init)
    assert network.parameters[0]["weight"].std() == pytest.approx(std, rel=0.01)


def test_parameters_are_counted_as_by_hand():
    counts = Experiment(layers="simple-cnn", batch_norm=True).architecture().parameter_counts
    assert counts == [30 * 26, 60, 0, 0, 100 * 4321, 200, 0, 10 * 101]


def test_a_model_takes_one_image_or_many_but_no_raw_pixels(mnist):
    model = Model(Network.create(Experiment().architecture()), mnist.class_names)
    images = as_inputs(mnist.images[:1])
    assert (model.probabilities(images[0]) == model.probabilities(images)).all()
    with pytest.raises(InputError, match="from 0 to 1"):
        model.probabilities(mnist.images[:1])


@pytest.mark.parametrize(
    ("images", "labels", "cause"),
    [
        (np.zeros((2, 28, 28)), [0, 1], "uint8"),
        (np.zeros((2, 784), np.uint8), [0, 1], "side, side"),
        (np.zeros((2, 28, 28), np.uint8), [0], "one for each"),
        (np.zeros((2, 28, 28), np.uint8), [0, 10], "from 0 to 9"),
    ],
)
def test_a_data_set_refuses_arrays_that_would_train_wrongly(images, labels, cause):
    with pytest.raises(InputError, match=cause):
        Dataset("Mine", images, np.array(labels))
