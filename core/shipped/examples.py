"""What the shipped model learns from: MNIST, invented handwriting and scribbles."""

import numpy as np

from core.arrays import SIDE
from core.data.dataset import DIGITS, Dataset
from core.data.mnist import load_mnist
from core.ink.drawing import PEN, draw_centred
from core.ink.strokes import trace_path
from core.ink.trace import join
from core.shipped.scribbles import scribble
from core.shipped.templates import write_digit


def training_examples(written: int = 55_000, scribbled: int = 3_000, seed: int = 0) -> Dataset:
    """The invented examples, then MNIST, whose test digits stay the test set."""
    rng = np.random.default_rng(seed)
    labels = np.arange(written + scribbled) % len(DIGITS)
    images = np.empty((len(labels), SIDE, SIDE), np.uint8)
    for index, label in enumerate(labels):
        strokes = write_digit(DIGITS[label], rng) if index < written else scribble(rng)
        trace = join([trace_path(stroke) for stroke in strokes])
        images[index] = np.rint(255 * draw_centred(trace, pen=rng.triangular(1.4, PEN, 3.2)))
    mnist = load_mnist()
    assert mnist.labels is not None
    return Dataset(
        "MNIST and the world's styles",
        np.concatenate([images, mnist.images]),
        np.concatenate([labels, mnist.labels]),
        test_count=mnist.test_count,
    )
