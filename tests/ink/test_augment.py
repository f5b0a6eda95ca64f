import numpy as np
from scipy import ndimage

from core.data.augment import _sample, augment

IMAGES = np.pad(np.random.default_rng(0).random((6, 16, 16), np.float32), ((0, 0), (6, 6), (6, 6)))


def changed(strength, seed=0):
    return augment(IMAGES, strength, np.random.default_rng(seed))


def test_variants_are_float32_from_0_to_1_and_leave_the_originals_alone():
    before, variants = IMAGES.copy(), changed(1)
    assert (variants.shape, variants.dtype) == (IMAGES.shape, np.float32)
    assert 0 <= variants.min() < variants.max() <= 1
    assert np.array_equal(IMAGES, before)


def test_the_change_grows_from_nothing_with_the_strength():
    none, some, much = (np.abs(changed(strength) - IMAGES).mean() for strength in (1e-6, 0.1, 1))
    assert none < 1e-5 < some < much


def test_the_seed_decides_the_variants():
    assert np.array_equal(changed(0.5), changed(0.5))
    assert not np.array_equal(changed(0.5), changed(0.5, seed=1))


def test_each_picture_of_a_batch_gets_a_change_of_its_own():
    first, second = augment(IMAGES[[0, 0]], 0.5, np.random.default_rng(0))
    assert not np.allclose(first, second, atol=0.1)


def test_interpolation_agrees_with_scipy_inside_and_outside_the_picture():
    rng = np.random.default_rng(0)
    images = rng.random((3, 28, 28), np.float32)
    x, y = rng.uniform(-18, 18, (2, 3, 500)).astype(np.float32)
    expected = [
        ndimage.map_coordinates(image, [rows + 13.5, columns + 13.5], order=1, mode="grid-constant")
        for image, rows, columns in zip(images, y, x, strict=True)
    ]
    np.testing.assert_allclose(_sample(images, x, y), expected, atol=1e-5)
