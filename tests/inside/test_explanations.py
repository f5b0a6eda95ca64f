import numpy as np
import pytest
from scipy.special import logit

from core.data.dataset import as_inputs
from core.inside.arithmetic import Box
from core.inside.blocks import blocks
from core.inside.favourites import favourite_patches, favourites, patch, receptive_field
from core.inside.flow import follow
from core.inside.saliency import by_gradient, by_occlusion
from core.model import Model
from core.trace import Trace, unit_weights

SMOOTH = "conv 2x3x5 stride=2 pad=1, tanh, avgpool 2, conv 3x2x2 pad=1, bn, dense 4, tanh, dense 10"


def odds(network, images, target):
    return logit(Model(network, ()).probabilities(images)[:, target])


def test_the_gradient_map_matches_finite_differences(noisy, image):
    network, nudges = noisy(SMOOTH), 1e-5 * np.eye(784).reshape(-1, 28, 28)
    slopes = (odds(network, image + nudges, 3) - odds(network, image - nudges, 3)) / 2e-5
    np.testing.assert_allclose(by_gradient(network, image, 3).ravel(), slopes, atol=1e-7)


@pytest.mark.parametrize("pixel", [(14, 14), (6, 22), (0, 0), (24, 4)])
def test_occlusion_is_the_mean_loss_over_the_squares_on_a_pixel(noisy, image, pixel):
    network, erased = noisy(SMOOTH), np.repeat(image[None], 16, axis=0)
    for copy, (up, left) in zip(erased, np.ndindex(4, 4), strict=True):
        top, side = pixel[0] - up, pixel[1] - left
        copy[max(top, 0) : top + 4, max(side, 0) : side + 4] = 0
    expected = odds(network, image[None], 5)[0] - odds(network, erased, 5).mean()
    assert by_occlusion(network, image, 5)[pixel] == pytest.approx(expected, abs=1e-9)


def test_a_certain_answer_still_has_a_gradient(trained, image):
    network = trained.model.network.copy()
    network.parameters[-1]["weight"][:] *= 1000
    answer = network.logits(image[None]).argmax()
    assert np.abs(by_gradient(network, image, answer)).max() > 1


@pytest.mark.parametrize("place", [1, 2])
def test_a_search_for_some_units_finds_what_a_search_for_all_does(noisy, digits, place):
    network, examples = noisy(SMOOTH), np.arange(50)
    block = blocks(network.architecture)[place]
    every, some = (
        favourites(network, block, digits, examples, units=u) for u in (None, range(1, 3))
    )
    np.testing.assert_array_equal(some.examples, every.examples[1:3])
    boxes, patches = favourite_patches(some, network.architecture, block, digits, 2)
    expected = favourite_patches(every, network.architecture, block, digits, 2)
    assert boxes == expected[0]
    np.testing.assert_array_equal(patches, expected[1])


@pytest.mark.parametrize("place", [0, 1, 2])
def test_favourites_are_the_largest_responses_of_all(noisy, digits, place):
    network, examples = noisy(SMOOTH), np.arange(300, 100, -1)
    block = blocks(network.architecture)[place]
    found = favourites(network, block, digits, examples, count=5)
    outputs = Trace(network, as_inputs(digits.images[:301])).outputs[block.summed]
    maps = outputs if outputs.ndim == 4 else outputs[..., None, None]
    for unit in range(maps.shape[1]):
        largest = np.sort(maps[examples, unit].max(axis=(1, 2)))[::-1][:5]
        np.testing.assert_allclose(found.responses[unit], largest)
        np.testing.assert_allclose(maps[found.examples[unit], unit, *found.cells[unit].T], largest)


def test_a_favourite_patch_times_the_kernel_is_its_response(noisy, digits):
    network = noisy(SMOOTH)
    block = blocks(network.architecture)[0]
    found = favourites(network, block, digits, np.arange(100))
    _, patches = favourite_patches(found, network.architecture, block, digits, 1)
    sums = (patches / 255 * unit_weights(network, 0)[1, 0]).sum(axis=(1, 2))
    np.testing.assert_allclose(sums + network.parameters[0]["bias"][1], found.responses[1], 1e-5)


@pytest.mark.parametrize("cell", [(0, 0), (3, 4), (7, 6)])
def test_a_receptive_field_is_the_pixels_that_can_change_a_cell(noisy, image, cell):
    network = noisy(SMOOTH)
    nudged = Trace(network, image + np.eye(784).reshape(-1, 28, 28)).outputs[4][:, 0, *cell]
    matters = np.abs(nudged - follow(network, image).outputs[4][0, *cell]).reshape(28, 28) > 1e-12
    top, left, height, width = receptive_field(network.architecture, 3, cell)
    rows, columns = np.indices((28, 28))
    inside = (top <= rows) & (rows < top + height) & (left <= columns) & (columns < left + width)
    assert matters.any()
    # At the far edge the window hangs over padding, and pooling drops the last odd column.
    np.testing.assert_array_equal(matters[:, :26], inside[:, :26])


def test_a_patch_is_blank_past_the_edge():
    ink = np.full((28, 28), 9, np.uint8)
    assert patch(ink, Box(-1, 26, 2, 3)).tolist() == [[0, 0, 0], [9, 9, 0]]
