import json
from pathlib import Path

import numpy as np
import pytest

from core.data.mnist import load_mnist
from core.evaluation import evaluate_on
from core.ink.glyphs import glyphs_of_strokes
from core.ink.reading import read_many, read_picture
from core.shipped import SHIPPED_FILE, load_shipped
from core.shipped.examples import training_examples
from core.shipped.recipe import RECIPE
from core.shipped.templates import styles, write_style

SHARED = Path(__file__).parents[3] / "shared" / "data"
needs_shared = pytest.mark.skipif(not SHARED.is_dir(), reason="../shared/data is absent")


def test_the_shipped_model_is_small_and_was_trained_to_the_end_of_the_recipe():
    assert SHIPPED_FILE.stat().st_size < 2_000_000
    assert (load_shipped().experiment, load_shipped().status) == (RECIPE, "finished")


def test_the_shipped_model_reads_995_in_1000_of_mnists_test_digits():
    score = evaluate_on(load_shipped().model, load_mnist())
    assert score.examples == 10_000
    assert score.accuracy >= 0.995


def test_invented_examples_are_repeatable_and_leave_mnists_test_set_as_it_is():
    data, again = training_examples(20, 10), training_examples(20, 10)
    assert data.fingerprint == again.fingerprint
    assert (len(data), data.test_count) == (70_030, 10_000)
    assert np.array_equal(data.images[-10_000:], load_mnist().images[-10_000:])


def test_every_style_is_read_as_its_digit():
    rng = np.random.default_rng(12345)
    for digit, by_name in styles().items():
        for name, style in by_name.items():
            drawings = [glyphs_of_strokes(write_style(style, rng)) for _ in range(10)]
            texts = [reading.text for reading in read_many(load_shipped().model, drawings)]
            assert texts.count(digit) >= 8, name


@needs_shared
def test_other_peoples_strokes_are_read():
    lines = (SHARED / "strokes" / "pendigits.jsonl").read_text().splitlines()[::5]
    records = [json.loads(line) for line in lines]
    readings = read_many(load_shipped().model, [glyphs_of_strokes(r["strokes"]) for r in records])
    right = [a.text == str(r["label"]) for a, r in zip(readings, records, strict=True)]
    assert np.mean(right) >= 0.985


@needs_shared
def test_other_peoples_pictures_are_read():
    files = sorted((SHARED / "pictures").glob("*.png"))
    model = load_shipped().model
    assert sum(read_picture(model, file.read_bytes()).text == file.name[0] for file in files) >= 27
