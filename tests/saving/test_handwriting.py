import io
from dataclasses import replace

import numpy as np
import pytest

from core.data.dataset import Dataset, as_inputs
from core.data.mnist import load_mnist
from core.data.split import split
from core.errors import InputError
from core.experiment import Experiment
from core.handwriting import MAX_DIGITS, Handwriting, fine_tuning
from core.runfile import read_run, run_to_bytes
from core.shipped import load_shipped
from core.training import begin, fit
from playground.runs.allowance import CLASSROOM


def accuracy(run, images, labels):
    return np.mean(run.model.probabilities(as_inputs(images)).argmax(axis=1) == labels)


def pictures(images):
    return {image.tobytes() for image in images}


@pytest.fixture(scope="module")
def base():
    return fit(Experiment(layers="two-layer", lr=0.005, steps=500, checks=1, score_test=False))


@pytest.fixture(scope="module")
def mirrored():
    """A hand that MNIST knows nothing of: mirror writing."""
    mnist = load_mnist()
    hand = Dataset("", mnist.images[20_000:20_300, :, ::-1], mnist.labels[20_000:20_300])
    return Handwriting().with_data(hand)


@pytest.fixture(scope="module")
def tuned(base, mirrored):
    run, data = fine_tuning(base, "Run 1", mirrored, load_mnist())
    return fit(run, data), data


def test_fine_tuning_learns_a_new_hand_and_does_not_forget_mnist(base, mirrored, tuned):
    (run, _), mnist, kept = tuned, load_mnist(), mirrored.kept_back
    unseen = mirrored.images[kept], mirrored.labels[kept]
    test = mnist.images[-10_000:], mnist.labels[-10_000:]
    assert accuracy(run, *unseen) > accuracy(base, *unseen) + 0.1
    assert accuracy(run, *test) > accuracy(base, *test) - 0.02


def test_the_scores_shown_are_those_of_the_two_models(base, mirrored, tuned):
    (run, data), kept = tuned, mirrored.kept_back
    validation = data.images[split(data).validation], data.labels[split(data).validation]
    assert run.checks[0].validation_accuracy == accuracy(base, *validation)
    assert run.checks[-1].validation_accuracy == accuracy(run, *validation)
    assert run.test_accuracy == accuracy(run, mirrored.images[kept], mirrored.labels[kept])
    assert mirrored.read_right(base.model).mean() == accuracy(
        base, mirrored.images, mirrored.labels
    )


def test_nothing_that_is_scored_is_trained_on(mirrored, tuned):
    data, mnist = tuned[1], load_mnist()
    train, validation, test = (pictures(data.images[part]) for part in vars(split(data)).values())
    assert test == pictures(mirrored.images[mirrored.kept_back])
    assert len(validation & pictures(mnist.images[-10_000:])) == 1000
    assert train >= pictures(mirrored.images[~mirrored.kept_back])
    assert not train & (validation | test)


def test_a_fine_tuned_run_says_so_even_after_saving(tuned):
    assert read_run(io.BytesIO(run_to_bytes(tuned[0])), "")[0].begun_from == "Run 1"


def test_fine_tuning_the_shipped_model_fits_a_classroom(mirrored):
    run, _ = fine_tuning(load_shipped(), "shipped", mirrored, load_mnist())
    CLASSROOM.run.check(run.architecture, run.experiment.batch_size, run.total_steps)
    assert np.array_equal(run.values, load_shipped().values)


def test_a_third_is_kept_back_and_drawing_more_moves_none_across(small):
    digits, images = Handwriting(), as_inputs(small.images)
    for image in images[:30]:
        before, digits = digits, digits.with_drawing(image, digits.wanted)
        assert np.array_equal(digits.kept_back[:-1], before.kept_back)
    assert digits.labels.tolist() == [*range(10)] * 3
    assert digits.labels[digits.kept_back].tolist() == [*range(10)]
    assert np.array_equal(digits.without_last().images, small.images[:29])


def test_adding_the_same_digits_again_adds_nothing(mirrored):
    assert mirrored.with_data(mirrored.data).data.fingerprint == mirrored.data.fingerprint


def test_what_cannot_work_is_refused_with_the_remedy(base, mirrored, small):
    mnist = load_mnist()
    one = Handwriting().with_drawing(as_inputs(small.images[0]), 5)
    with pytest.raises(InputError, match="at least twice"):
        fine_tuning(base, "Run 1", one, mnist)
    letters = replace(small, class_names=tuple("abcdefghij"))
    with pytest.raises(InputError, match="other classes"):
        fine_tuning(begin(base.experiment, letters), "Run 2", mirrored, mnist)
    with pytest.raises(InputError, match="labelled digits"):
        one.with_data(letters)
    with pytest.raises(InputError, match="full"):
        mirrored.with_data(Dataset("", mnist.images[:MAX_DIGITS], mnist.labels[:MAX_DIGITS]))
