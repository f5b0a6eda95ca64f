import subprocess
import sys

import numpy as np
import pytest
from scipy import ndimage

from core.errors import InputError
from core.ink.glyphs import glyphs_of_strokes
from core.ink.reading import read_strokes
from core.shipped import load_shipped
from tests.ink.samples import DIGITS, number, placed


def text(strokes, **options):
    return read_strokes(load_shipped().model, strokes, **options).text


def image(strokes, **options):
    (glyph,) = glyphs_of_strokes(strokes, **options)
    return glyph.image


@pytest.mark.parametrize("digit", DIGITS)
def test_a_digit_is_read_and_drawn_with_mnists_size_and_centre(digit):
    drawn = image(DIGITS[digit])
    assert text(DIGITS[digit]) == digit
    assert drawn.dtype == np.float32
    assert (drawn.min(), drawn.max()) == (0, 1)
    assert (drawn.max(axis=1) > 0.4).sum() in (19, 20, 21)
    assert ndimage.center_of_mass(drawn) == pytest.approx((14, 14), abs=0.7)


@pytest.mark.parametrize(("scale", "x", "y"), [(0.001, 0, 0), (0.02, 500, 500), (1e4, -1e6, 3)])
def test_size_and_place_make_no_difference(scale, x, y):
    assert image(placed(DIGITS["3"], scale, x, y)) == pytest.approx(image(DIGITS["3"]), abs=0.13)


@pytest.mark.parametrize("dot", [[[900, -400]], [[80, 50], [82, 53]]])
def test_a_stray_dot_changes_nothing(dot):
    assert np.array_equal(image([*DIGITS["2"], dot]), image(DIGITS["2"]))


@pytest.mark.parametrize("digits", ["42", "11", "1754", "9876543210"])
def test_digits_side_by_side_are_a_number_in_whatever_order_they_were_drawn(digits):
    assert text(number(digits, pitch=78)[::-1]) == digits


def test_slanted_digits_that_overhang_each_other_stay_apart():
    assert text([[[40, 0], [0, 100]], [[65, 0], [25, 100]]]) == "11"


def test_a_loose_foot_belongs_to_its_one():
    assert text([*DIGITS["1"], [[5, 110], [65, 110]]]) == "1"


@pytest.mark.parametrize("strokes", [[], [[]]])
def test_no_ink_reads_as_nothing(strokes):
    assert text(strokes) == ""


@pytest.mark.parametrize(
    "strokes",
    [
        [[[140, 140]]],
        [[[140, 140], [140, 142]]],
        [[[10, 10]], [[200, 200]]],
        [[[10 * step, 100 * (step % 2)] for step in range(12)]],
        [np.random.default_rng(1).uniform(0, 280, (40, 2)).tolist()],
    ],
    ids=["dot", "slip", "dots", "zigzag", "tangle"],
)
def test_a_dot_or_a_scribble_is_not_sure(strokes):
    assert text(strokes) == "?"


def test_ink_smaller_than_the_pen_on_the_screen_is_a_dot():
    assert text(placed(DIGITS["0"], 0.1, 100, 100), pen=18) == "?"


def test_a_hesitant_network_still_names_a_tidy_digit():
    class Hesitant:
        class_names = tuple("0123456789")

        def probabilities(self, images):
            return np.tile([0.28] + [0.08] * 9, (len(images), 1))

    assert read_strokes(Hesitant(), DIGITS["0"]).text == "0"


def test_without_centring_the_ink_stays_where_it_was_drawn():
    drawn = image([[[55, 100], [55, 200]]], centre=False, size=280, pen=10)
    assert ndimage.center_of_mass(drawn) == pytest.approx((14.5, 5), abs=0.3)


@pytest.mark.parametrize(
    "strokes", [None, "7", [1], [[[1, 2, 3]]], [[[1, 2], [3]]], [[[0, np.nan]]], [[[0, 0]]] * 301]
)
def test_malformed_or_endless_strokes_are_refused(strokes):
    with pytest.raises(InputError, match=r"(?i)strokes"):
        glyphs_of_strokes(strokes)


def test_reading_strokes_does_not_load_scipy():
    code = "import sys, core.ink.reading; sys.exit('scipy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
