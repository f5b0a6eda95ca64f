import numpy as np
import pytest
from PIL import Image, ImageDraw
from scipy import ndimage

from core.errors import InputError
from core.ink import decoding
from core.ink.glyphs import glyphs_of_picture, glyphs_of_strokes, image_of_picture
from core.ink.reading import read_picture
from core.shipped import load_shipped
from tests.ink.samples import DIGITS, number, painted, placed, saved

FIVE = placed(DIGITS["5"], 0.7, 25, 12)
ROWS, COLUMNS = np.mgrid[:360, :480]


def text(content):
    return read_picture(load_shipped().model, content).text


def photo(strokes, light=1, pen=2, ink="navy"):
    """Grainy paper that darkens toward one corner, as a JPEG."""
    page = np.asarray(painted(strokes, (480, 360), pen, ink), float)
    page *= (light * (0.9 - ROWS / 2000 - COLUMNS / 2000))[..., None]
    page += np.random.default_rng(0).normal(0, 4, page.shape)
    return saved(Image.fromarray(page.clip(0, 255).astype(np.uint8)), "JPEG", quality=70)


@pytest.mark.parametrize(
    ("mode", "ink", "paper"),
    [
        ("L", "black", "white"),
        ("1", "white", "black"),
        ("RGB", "yellow", "white"),
        ("RGB", (255, 0, 0), (0, 130, 0)),  # equally bright
        ("RGBA", "black", (0, 0, 0, 0)),
        ("RGBA", "white", (255, 255, 255, 0)),
        ("I;16", 9000, 60000),
    ],
)
def test_any_ink_on_any_paper_is_read(mode, ink, paper):
    assert text(saved(painted(FIVE, (96, 96), 4, ink, paper, mode))) == "5"


@pytest.mark.parametrize(
    "light",
    [
        np.where(COLUMNS + ROWS > 420, 0.5, 1),
        np.where((ROWS + 0.05 * COLUMNS) % 45 < 2, 0.6, 1),
        np.where(
            ((ROWS + 0.05 * COLUMNS) % 30 < 1.5) | ((COLUMNS - 0.05 * ROWS) % 30 < 1.5), 0.7, 1
        ),
        np.where(abs(ROWS - 340) < 2, 0.1, 1),
        np.where((COLUMNS + 0.1 * ROWS > 420) | (ROWS < 25), 0.2, 1),
        np.where(abs(np.maximum(abs(ROWS - 180), abs(COLUMNS - 240)) - 130) < 1.5, 0.2, 1),
    ],
    ids=["shadow", "ruled", "squared", "line at the edge", "table", "box"],
)
def test_a_ballpoint_digit_is_found_in_a_photo(light):
    assert text(photo(placed(DIGITS["3"], 1.5, 200, 100), light)) == "3"


def test_a_small_pencilled_number_is_found_in_a_photo():
    assert text(photo(placed(number("207"), 0.4, 60, 250), ink="grey")) == "207"


@pytest.mark.parametrize("digit", "247")
@pytest.mark.parametrize("pen", [3, 13])
def test_a_digit_cropped_to_its_edges_keeps_its_bars(digit, pen):
    picture = painted(placed(DIGITS[digit], 1, 20, 20), pen=pen, ink="white", paper="black")
    assert text(saved(picture.crop(picture.getbbox()))) == digit


def test_a_photo_is_turned_as_its_exif_data_says():
    exif = Image.Exif()
    exif[0x0112] = 6
    sideways = painted(FIVE, (96, 96)).transpose(Image.Transpose.ROTATE_90)
    assert text(saved(sideways, "JPEG", exif=exif)) == "5"


@pytest.mark.parametrize("pen", [2, 14])
def test_a_picture_and_its_strokes_give_nearly_the_same_image(pen):
    strokes = placed(DIGITS["6"], 2, 70, 40)
    (glyph,) = glyphs_of_strokes(strokes)
    from_picture = image_of_picture(saved(painted(strokes, pen=pen)))
    assert np.corrcoef(from_picture.ravel(), glyph.image.ravel())[0, 1] > 0.95


def test_without_centring_the_ink_stays_where_it_is():
    content = saved(painted([[[55, 100], [55, 200]]], (280, 280), 10))
    (glyph,) = glyphs_of_picture(content, centre=False)
    assert ndimage.center_of_mass(glyph.image) == pytest.approx((14.5, 5), abs=0.3)


def test_blank_paper_reads_as_nothing():
    assert text(photo([])) == text(saved(Image.new("RGBA", (1, 1)))) == ""


def test_a_blot_is_not_sure():
    picture = Image.new("L", (96, 96), 255)
    ImageDraw.Draw(picture).circle((40, 50), 8, 0)
    assert text(saved(picture)) == "?"


@pytest.mark.parametrize(
    ("content", "cause"),
    [(b"", "not a picture"), (b"1,2,3", "not a picture"), (photo([])[:2000], "cut short")],
    ids=["empty", "text", "cut"],
)
def test_a_file_that_is_no_picture_is_refused_with_the_cause(content, cause):
    with pytest.raises(InputError, match=cause):
        glyphs_of_picture(content)


def test_a_picture_past_the_limit_is_refused(monkeypatch):
    monkeypatch.setattr(decoding, "MAX_PIXELS", 1_000_000)
    with pytest.raises(InputError, match="over 1 megapixel"):
        glyphs_of_picture(saved(Image.new("1", (1001, 1000))))
