import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from numpy.lib.stride_tricks import sliding_window_view
from numpy.testing import assert_allclose
from scipy import signal, special

from core.architecture import Architecture, is_learned
from core.errors import InputError
from core.layers import AveragePool, BatchNorm, Conv, Dense, Dropout, MaxPool
from core.layers.base import Training
from core.layers.winograd import WinogradConv
from core.losses import CrossEntropy
from core.network import Network
from core.plan import plan
from core.stack import parse_stack
from core.trace import Trace, unit_weights

small = st.integers(1, 4)
convs = st.builds(
    Conv, filters=st.integers(1, 9), height=small, width=small, stride=small, pad=st.integers(0, 3)
)
pools = st.one_of(
    st.builds(kind, size=small, stride=small, pad=st.integers(0, 2))
    for kind in (MaxPool, AveragePool)
)
plain = st.sampled_from(parse_stack("relu, sigmoid, tanh, dropout 0.3, batchnorm, dense 3"))
maps = st.tuples(st.integers(2, 9), small, st.integers(2, 9))


def build(layers, shape, batch=3):
    """A float64 network with every parameter random, and a batch for it."""
    architecture = Architecture(tuple(layers), shape)
    try:
        size = architecture.size
    except InputError:
        assume(False)
    random = np.random.default_rng(1)
    network = Network(architecture, random.normal(size=size))
    for parameters in network.parameters:
        if "running_variance" in parameters:
            parameters["running_variance"] **= 2
    public = (shape[1], shape[0], shape[2]) if len(shape) == 3 else shape
    return network, random.normal(size=(batch, *public))


def training():
    return Training(0, np.random.default_rng(2))


def assert_slopes_match(layer, shape, mode=training):
    """Along a random direction in the input, and in each parameter."""
    network, x = build([layer], shape)
    random = np.random.default_rng(3)
    trace = Trace(network, x, mode())
    dy = random.normal(size=trace.outputs[-1].shape)
    gradients = trace.backward(dy)
    pairs = [(x, gradients.outputs[0])] + [
        (array, gradients.parameters[0][name])
        for name, array in network.parameters[0].items()
        if is_learned(name)
    ]
    for array, gradient in pairs:
        nudge, ends = 1e-6 * random.normal(size=array.shape), []
        for move in nudge, -2 * nudge:
            array += move
            ends.append((Trace(network, x, mode()).outputs[-1] * dy).sum())
        array += nudge
        assert (gradient * nudge).sum() == pytest.approx((ends[0] - ends[1]) / 2, 1e-5, 1e-12)


@given(convs, maps)
def test_conv_gradients_match_finite_differences(layer, shape):
    assert_slopes_match(layer, shape)


@given(pools, maps)
def test_pool_gradients_match_finite_differences(layer, shape):
    assert_slopes_match(layer, shape)


@pytest.mark.parametrize("mode", [training, lambda: None])
@given(plain, maps | st.tuples(st.integers(1, 9)))
def test_other_gradients_match_finite_differences(mode, layer, shape):
    assert_slopes_match(layer, shape, mode)


@given(convs, maps)
def test_conv_equals_scipys_cross_correlation(layer, shape):
    network, x = build([layer], shape)
    padded = np.pad(x, [(0, 0), (0, 0), (layer.pad,) * 2, (layer.pad,) * 2])
    filters = list(zip(unit_weights(network, 0), network.parameters[0]["bias"], strict=True))
    full = [[signal.correlate(image, w, "valid")[0] + b for w, b in filters] for image in padded]
    expected = np.array(full)[..., :: layer.stride, :: layer.stride]
    assert_allclose(Trace(network, x).outputs[-1], expected, atol=1e-10)


@given(pools, maps)
def test_pooling_equals_reducing_each_window(layer, shape):
    network, x = build([layer], shape)
    border, reduce = (-np.inf, np.max) if isinstance(layer, MaxPool) else (0, np.mean)
    padded = np.pad(x, [(0, 0), (0, 0), *[(layer.pad,) * 2] * 2], constant_values=border)
    windows = sliding_window_view(padded, (layer.size,) * 2, (2, 3))
    expected = reduce(windows[:, :, :: layer.stride, :: layer.stride], axis=(4, 5))
    assert_allclose(Trace(network, x).outputs[-1], expected, atol=1e-12)


def test_a_tie_in_max_pooling_sends_the_gradient_to_one_cell():
    network, _ = build([MaxPool(size=2)], (4, 1, 4))
    dx = Trace(network, np.zeros((1, 1, 4, 4))).backward(np.ones((1, 1, 2, 2))).outputs[0]
    assert sorted(dx.ravel()) == [0] * 12 + [1] * 4


def test_sigmoid_equals_scipys_for_any_input():
    network, _ = build(parse_stack("sigmoid"), (5,))
    x = np.array([[-1e4, -3, 0, 0.5, 1e4]])
    assert_allclose(network.logits(x), special.expit(x), atol=1e-15)


def test_dropout_drops_its_ratio_keeps_the_mean_and_is_off_in_prediction():
    network, _ = build([Dropout(ratio=0.2)], (1000,))
    ones = np.ones((100, 1000))
    y = Trace(network, ones, training()).outputs[-1]
    assert (y == 0).mean() == pytest.approx(0.2, abs=0.01)
    assert y.mean() == pytest.approx(1, abs=0.01)
    assert (network.logits(ones) == 1).all()


def test_batch_norm_works_per_channel_and_remembers_its_statistics(random):
    network = Network.create(Architecture((BatchNorm(), Dense(units=2)), (5, 2, 4)))
    x = random.normal([[[3]], [[-1]]], [[[2]], [[5]]], (50, 2, 5, 4))
    x[:, :, 0] += 4  # normalising each pixel by itself would wipe this out
    mean, std = x.mean((0, 2, 3), keepdims=True), x.std((0, 2, 3), keepdims=True)
    assert_allclose(Trace(network, x, training()).outputs[1], (x - mean) / std, atol=1e-4)

    network.backpropagate(x, np.zeros(50, int), CrossEntropy(), training())
    assert_allclose(Trace(network, x[:1]).outputs[1], ((x - mean) / std)[:1], atol=1e-4)
    network.backpropagate(x + 10, np.zeros(50, int), CrossEntropy(), Training(100))
    assert_allclose(network.parameters[0]["running_mean"], mean.ravel() + 1, atol=1e-4)


@given(convs, st.lists(pools | plain | convs, max_size=3), st.sampled_from([1, 5, 37]), st.data())
def test_the_planned_route_equals_the_layers_one_by_one(first, rest, batch, data):
    relu = parse_stack("relu") if data.draw(st.booleans()) else ()
    pool = (data.draw(pools),) if data.draw(st.booleans()) else ()
    network, x = build([first, *relu, *pool, *rest, Dense(units=4)], (70, 2, 75), batch)
    assert_the_route_changes_nothing(network, x)


@given(st.sampled_from([3, 5]), st.integers(0, 2), st.integers(3, 13), st.sampled_from([1, 5, 37]))
def test_winograds_convolution_equals_the_plain_one(size, pad, height, batch):
    layers = [Conv(filters=17, height=1), Conv(filters=23, height=size, pad=pad), Dense(units=4)]
    network, x = build(layers, (height, 2, 16), batch)
    assert isinstance(plan(network.architecture, True).tiled[1].layer, WinogradConv)
    assert_the_route_changes_nothing(network, x)


def assert_the_route_changes_nothing(network, x):
    network.values *= 0.1
    labels = np.arange(len(x)) % 4
    trace = Trace(network, x, training())
    expected = trace.backward(CrossEntropy()(trace.outputs[-1], labels)[1]).parameters
    assert_allclose(network.logits(x), Trace(network, x).outputs[-1], atol=1e-9)
    network.backpropagate(x, labels, CrossEntropy(), training())
    for got, wanted in zip(network.gradients, expected, strict=True):
        for name in got:
            assert_allclose(got[name], wanted[name], atol=1e-9)
