"""One person's digits, and teaching a trained network to read them.

Fine-tuning is an ordinary run that begins from a model's weights. Its data is arranged so that the
ordinary scores answer the two questions that matter:

    training     a quarter the person's digits, the rest MNIST, so that the network doesn't forget
    validation   digits from MNIST's test set: did it forget?
    test         the person's digits that were kept back: did it learn their hand?
"""

from dataclasses import replace

import numpy as np

from core.answers import answers
from core.arrays import SIDE, Array, Indices, Pixels
from core.data.dataset import DIGITS, Dataset
from core.data.split import split
from core.errors import InputError
from core.experiment import Experiment
from core.model import Model
from core.run import Frame, Run
from core.training import begin

MAX_DIGITS = 1000
MNIST_DIGITS = 10_000
OWN_EVERY = 4
"""Of each class's training examples, every fourth is one of the person's."""

TUNING = Experiment(lr=0.0005, schedule="cosine", batch_size=50, steps=120, augment=0.3, checks=1)


class Handwriting:
    """Labelled digits in the order in which they were drawn. Each change gives a new collection."""

    def __init__(self, images: Pixels | None = None, labels: Indices | None = None) -> None:
        self.images = np.empty((0, SIDE, SIDE), np.uint8) if images is None else images
        self.labels = np.empty(0, np.int64) if labels is None else labels
        self.kept_back = np.zeros(len(self), bool)
        """The second, fifth, eighth… of each class. Drawing more moves none to the other side."""
        for digit in range(len(DIGITS)):
            self.kept_back[np.flatnonzero(self.labels == digit)[1::3]] = True

    def __len__(self) -> int:
        return len(self.labels)

    @property
    def data(self) -> Dataset:
        return Dataset("My handwriting", self.images, self.labels)

    @property
    def wanted(self) -> int:
        """The digit of which there are fewest."""
        return int(np.bincount(self.labels, minlength=len(DIGITS)).argmin())

    def with_drawing(self, image: Array, digit: int) -> Handwriting:
        """`image` is (28, 28), from 0 to 1."""
        pixels = np.rint(image * 255).astype(np.uint8)
        return self.with_data(Dataset("", pixels[None], np.array([digit])))

    def with_data(self, data: Dataset) -> Handwriting:
        """With those digits of `data` that aren't here yet: a copy would be scored as unseen."""
        if not could_be_handwriting(data):
            raise InputError(f"My handwriting takes up to {MAX_DIGITS:,} labelled digits.")
        assert data.labels is not None
        images = np.concatenate([self.images, data.resized().images])
        first = np.sort(np.unique(images, axis=0, return_index=True)[1])
        if len(first) > MAX_DIGITS:
            raise InputError(f"My handwriting is full at {MAX_DIGITS:,} digits.")
        return Handwriting(images[first], np.concatenate([self.labels, data.labels])[first])

    def without_last(self) -> Handwriting:
        return Handwriting(self.images[:-1], self.labels[:-1])

    def read_right(self, model: Model) -> Array:
        """For each digit, whether the model names it."""
        right: Array = answers(model, self.images) == self.labels
        return right


def could_be_handwriting(data: Dataset) -> bool:
    return data.labels is not None and data.class_names == DIGITS and len(data) <= MAX_DIGITS


def fine_tuning(base: Run, name: str, digits: Handwriting, mnist: Dataset) -> tuple[Run, Dataset]:
    """A run that begins where the one called `name` is now, and the data to train it on."""
    if base.source.class_names != DIGITS:
        raise InputError(f"{name} knows other classes than the ten digits. Choose another model.")
    if not digits.kept_back.any():
        raise InputError("Draw a digit at least twice: one to learn from, and one to keep back.")
    network = base.experiment.model_dump(include={"layers", "dropout", "batch_norm"})
    data, values = _mixed(digits, mnist), base.model.network.values
    fresh = begin(TUNING.changed(**network), data)
    return replace(fresh, values=values, history=(Frame(0, values),), begun_from=name), data


def _mixed(digits: Handwriting, mnist: Dataset) -> Dataset:
    """The split depends on the labels alone, so any picture can give way to one of its class."""
    assert mnist.labels is not None
    kept, test = digits.kept_back, split(mnist).test
    images = np.concatenate([mnist.images[:MNIST_DIGITS], digits.images[kept]])
    labels = np.concatenate([mnist.labels[:MNIST_DIGITS], digits.labels[kept]])
    data = Dataset("My handwriting and MNIST", images, labels, test_count=int(kept.sum()))

    def fill(places: Indices, pictures: Pixels) -> None:
        if len(pictures):
            images[places] = pictures[np.arange(len(places)) % len(pictures)]

    train, validation = split(data).train, split(data).validation
    for digit in range(len(DIGITS)):
        unseen, own = test[mnist.labels[test] == digit], ~kept & (digits.labels == digit)
        fill(validation[labels[validation] == digit], mnist.images[unseen])
        fill(train[labels[train] == digit][::OWN_EVERY], digits.images[own])
    return data
