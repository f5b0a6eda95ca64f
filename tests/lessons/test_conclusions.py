"""Conclusions follow the runs, whichever way they went, and the figures are right."""

from dataclasses import replace

import numpy as np
import pytest
from scipy import ndimage, signal, stats

from core.run import Score
from playground.lessons import im2col
from playground.lessons.catalogue import lesson_named
from playground.lessons.filters import neighbour_correlation
from playground.lessons.shift import shifted


def scored(run, accuracy):
    score = Score(1000, round(1000 * accuracy), 1.0)
    checks = (*run.checks[:-1], run.checks[-1]._replace(train_accuracy=accuracy))
    return replace(run, test=score, validation=score, checks=checks)


def ended_at(run, loss):
    curve = run.curve.copy()
    curve["loss"] = loss
    return replace(run, curve=curve)


def test_the_bowl_ends_at_the_books_heights(few_digits):
    finding = lesson_named("zigzag").finding((), few_digits)
    book = {"SGD": 0.0133, "Momentum": 0.0479, "AdaGrad": 0.0007, "Adam": 0.1022}
    assert finding.figures == pytest.approx(book, abs=5e-5)
    # Each step multiplies y by 1 − 2 · 0.95, which is negative.
    assert "crosses the middle 30 times" in finding.conclusion


@pytest.mark.parametrize(
    ("variant", "claims"),
    [
        ("sigmoid", ["Std 1: the signal saturates", "(all of layer 5 is near 0.5)"]),
        (
            "relu",
            ["Std 1: the signal explodes", "Xavier: the signal narrows", "He: the signal keeps"],
        ),
    ],
)
def test_activations_behave_as_in_the_book(variant, claims, few_digits):
    conclusion = (
        lesson_named("activations", {"variant": variant}).finding((), few_digits).conclusion
    )
    assert [claim for claim in claims if claim not in conclusion] == []


def test_the_optimizer_with_the_lowest_loss_wins(brief_runs, few_digits):
    lesson = lesson_named("optimizers")
    runs = list(map(ended_at, brief_runs(lesson), [0.1, 0.4, 0.2, 0.3], strict=True))
    conclusion = lesson.finding(runs, few_digits).conclusion
    assert conclusion.startswith("SGD ended with the lowest training loss, 0.100, ahead of AdaGrad")
    assert "Momentum's loss is 4.0 times as high" in conclusion


@pytest.mark.parametrize(
    ("losses", "claim"),
    [
        ([2.3, 0.4, 0.3], "Yes. Std 0.01 (2.30) never left"),
        ([0.2, 0.4, 0.3], "every start learned"),
    ],
)
def test_an_init_is_called_stuck_only_if_it_is(losses, claim, brief_runs, few_digits):
    lesson = lesson_named("init")
    runs = list(map(ended_at, brief_runs(lesson), losses, strict=True))
    assert claim in lesson.finding(runs, few_digits).conclusion


@pytest.mark.parametrize(
    ("with_dropout", "claim"),
    [
        ([0.81, 0.82, 0.83, 0.82, 0.82], "raised test accuracy on all 5 seeds, by 2.0 points"),
        ([0.7, 0.7, 0.7, 0.7, 0.7], "lowered test accuracy on all 5 seeds, by 10.0 points"),
        ([0.9, 0.9, 0.9, 0.9, 0.79], "no clear difference to test accuracy: up on 4 of 5"),
    ],
)
def test_dropout_helps_only_if_all_seeds_agree(with_dropout, claim, brief_runs, few_digits):
    lesson = lesson_named("dropout")
    accuracies = [accuracy for dropped in with_dropout for accuracy in (0.8, dropped)]
    runs = list(map(scored, brief_runs(lesson), accuracies, strict=True))
    assert claim in lesson.finding(runs, few_digits).conclusion


def test_batch_norm_is_told_where_it_loses(brief_runs, few_digits):
    lesson = lesson_named("batch-norm")
    pairs = [(0.1, 0.4), (0.1, 0.9), (0.98, 0.63)] + [(0.1, 0.1)] * 13
    runs = list(map(scored, brief_runs(lesson), np.ravel(pairs), strict=True))
    conclusion = lesson.finding(runs, few_digits).conclusion
    assert "1 of the 16 starts passed 80% training accuracy; without it, 1" in conclusion
    assert "better at 2 of them, and worse at std 0.29." in conclusion


def test_the_search_blames_the_decay_if_accuracy_follows_it(brief_runs, few_digits):
    lesson = lesson_named("search")
    rates, decays = np.transpose([(e.rate, e.weight_decay) for e in lesson.experiments()])
    assert 1e-6 <= rates.min() < 2e-6 and 5e-3 < rates.max() <= 1e-2
    accuracies = np.round(-np.log10(decays) / 10, 1)
    finding = lesson.finding(
        list(map(scored, brief_runs(lesson), accuracies, strict=True)), few_digits
    )
    assert "The decay mattered more" in finding.conclusion
    expected = stats.spearmanr(rates, accuracies).statistic
    assert finding.figures["rate correlation"] == pytest.approx(expected)


def test_untrained_filters_are_called_noise(brief_runs, few_digits):
    lesson = lesson_named("filters")
    assert "still look like noise" in lesson.finding(brief_runs(lesson), few_digits).conclusion


def test_a_chessboards_neighbours_are_opposites():
    assert neighbour_correlation(np.indices((4, 4)).sum(axis=0) % 2) == pytest.approx(-1)


@pytest.mark.parametrize("pixels", [0, 3])
def test_digits_move_in_four_directions_without_wrapping_round(pixels):
    images = np.random.default_rng(0).random((8, 28, 28))
    moves = [(0, pixels), (pixels, 0), (0, -pixels), (-pixels, 0)] * 2
    expected = [ndimage.shift(x, move, order=0) for x, move in zip(images, moves, strict=True)]
    np.testing.assert_array_equal(shifted(images, pixels), expected)


def test_stride_and_padding_give_the_textbooks_sizes(brief_runs, few_digits):
    lesson = lesson_named("stride")
    conclusion = lesson.finding(brief_runs(lesson), few_digits).conclusion
    assert "Plain maps are 24×24" in conclusion
    assert "Pad 2 makes them 28×28" in conclusion
    assert "Stride 2 makes them 12×12, for 25% of the multiplications" in conclusion


def test_the_plain_loops_are_a_cross_correlation():
    random = np.random.default_rng(0)
    images, filters = random.random((2, 6, 6)), random.random((3, 3, 3))
    expected = [[signal.correlate2d(x, f, "valid") for f in filters] for x in images]
    np.testing.assert_allclose(im2col.convolve_with_loops(images, filters), expected)


def test_im2col_gives_the_loops_numbers(few_digits):
    assert lesson_named("im2col").finding((), few_digits).figures["difference"] < 1e-12


def test_a_real_difference_from_the_loops_is_not_called_rounding(few_digits, monkeypatch):
    monkeypatch.setattr(im2col, "convolve_with_loops", lambda *_: np.ones((4, 8, 24, 24)))
    assert "more than rounding" in lesson_named("im2col").finding((), few_digits).conclusion


def test_the_gradient_check_agrees_at_least_as_closely_as_the_books(few_digits):
    finding = lesson_named("gradient-check").finding((), few_digits)
    assert finding.conclusion.startswith("The two agree")
    assert 0 < max(finding.figures.values()) < 1e-5
