import numpy as np
import pytest
from scipy.signal import correlate2d

from core.errors import InputError
from core.inside.arithmetic import (
    Change,
    Pooling,
    next_cell,
    start_depth,
    stop_near,
    work_out,
)
from core.inside.blocks import blocks
from core.inside.flow import follow
from core.inside.windows import im2col
from core.layers import Context, Conv, Dense
from core.trace import unit_weights

STACKS = [
    "conv 3x5x5, relu, maxpool 2, conv 4x3x3, relu, maxpool 2, dense 6, relu, dense 10",
    "conv 2x3x6 stride=2 pad=2, bn, tanh, avgpool 3 stride=2 pad=1, conv 3x2x1 stride=3, dense 10",
    "maxpool 3 stride=2 pad=1, conv 2x3x3, maxpool 2 stride=3, sigmoid, avgpool 2, dense 10",
    "dropout 0.2, dense 5, bn, sigmoid, dropout 0.5, dense 10",
    "dense 10",
]


def every_cell(flow, block):
    for unit, *cell in np.ndindex(flow.outputs[start_depth(block)].shape):
        yield unit, tuple(cell)


@pytest.mark.parametrize("layers", STACKS)
def test_every_cells_arithmetic_gives_the_engines_numbers(layers, noisy, image):
    flow = follow(noisy(layers), image)
    for block in blocks(flow.network.architecture):
        for unit, cell in every_cell(flow, block):
            arithmetic = work_out(flow, block, unit, cell)
            value = flow.outputs[start_depth(block)][unit, *cell]
            if weighted := arithmetic.weighted_sum:
                by_hand = np.vdot(weighted.inputs, weighted.weights) + weighted.bias
                assert abs(by_hand - value) < 1e-9 > abs(weighted.total - value)
            for step in arithmetic.steps:
                if isinstance(step, Change):
                    assert step.before == value
                else:
                    assert step.window[step.own] == value
                    pooled = step.window[step.winner] if step.winner else step.window.mean()
                    assert abs(pooled - step.after) < 1e-9
                    cell = step.cell
                value = step.after
            if not arithmetic.left_out_by:
                assert value == flow.outputs[block.stop][unit, *cell]


@pytest.mark.parametrize("layers", STACKS)
def test_the_flow_ends_in_the_logits_of_the_fast_path(layers, noisy, image):
    network = noisy(layers)
    np.testing.assert_allclose(follow(network, image).outputs[-1], network.logits(image[None])[0])


def test_the_winner_of_a_tie_is_the_cell_that_gets_the_gradient(noisy):
    network = noisy("maxpool 3, dense 10")
    ties = np.random.default_rng(0).integers(0, 2, (28, 28)).astype(float)
    y, backward = network.layers[0].forward(network.batch_last(ties[None]), Context({}, {}))
    gets_gradient = backward(np.ones_like(y))[:, 0, :, 0]
    flow, block, winners = (
        follow(network, ties),
        blocks(network.architecture)[0],
        np.zeros((28, 28)),
    )
    for row, column in np.ndindex(9, 9):
        (pooling,) = work_out(flow, block, 0, (3 * row, 3 * column)).steps
        winners[pooling.box.top + pooling.winner[0], pooling.box.left + pooling.winner[1]] = 1
    np.testing.assert_array_equal(winners, gets_gradient)


def test_a_cell_in_no_pooling_window_is_said_to_be_left_out(noisy, image):
    flow = follow(noisy("maxpool 3, dense 10"), image)
    block = blocks(flow.network.architecture)[0]
    assert work_out(flow, block, 0, (27, 5)).left_out_by is flow.network.layers[0]
    assert isinstance(work_out(flow, block, 0, (26, 5)).steps[0], Pooling)


def test_im2col_is_the_engines_convolution_and_scipys(noisy, image):
    network = noisy("conv 2x3x3, conv 3x2x5 stride=2 pad=1, dense 10")
    flow, weights = follow(network, image), unit_weights(network, 1)
    product = im2col(network, 1, flow.outputs[1])
    np.testing.assert_allclose(product.outputs, flow.outputs[2].reshape(3, -1), atol=1e-12)

    pairs = zip(flow.outputs[1], weights[2], strict=True)
    expected = sum(correlate2d(np.pad(x, 1), w, "valid")[::2, ::2] for x, w in pairs)
    np.testing.assert_allclose(product.kernels[2] @ product.patches, expected.ravel(), atol=1e-12)

    patch = work_out(flow, blocks(network.architecture)[1], 2, (7, 4)).weighted_sum.inputs
    np.testing.assert_array_equal(product.patches[:, product.position((7, 4))], patch.ravel())


def test_a_huge_patch_matrix_is_refused(noisy, image):
    network = noisy("conv 32x1x1, conv 1x21x21 pad=10, dense 10")
    with pytest.raises(InputError, match="patch matrix has 11,063,808 entries"):
        im2col(network, 1, follow(network, image).outputs[1])


@pytest.mark.parametrize("layers", STACKS)
def test_contributions_and_the_bias_add_up_to_each_output(layers, noisy, image):
    flow = follow(noisy(layers), image)
    for index, layer in enumerate(flow.network.layers):
        if isinstance(layer, Conv | Dense):
            total = flow.contributions(index).sum(axis=1) + flow.network.parameters[index]["bias"]
            output = flow.outputs[index + 1]
            np.testing.assert_allclose(total, output.reshape(len(output), -1).mean(axis=1))


def test_a_click_on_the_input_centres_the_kernel_there():
    assert stop_near(Conv(filters=1, height=5), (10, 2)) == (8, 0)
    assert stop_near(Conv(filters=1, height=3, stride=2, pad=1), (10, 0)) == (5, 0)


def test_the_kernel_slides_in_reading_order_and_starts_again():
    assert [next_cell(cell, 2, 3) for cell in [(0, 1), (0, 2), (1, 2)]] == [(0, 2), (1, 0), (0, 0)]
