from collections import Counter

import numpy as np
import pytest
from scipy.spatial.distance import cdist

from core.data.dataset import as_inputs
from core.data.split import split
from core.inside.embedding import hidden_map, tsne
from core.inside.mistakes import judge


def test_the_confusion_matrix_counts_what_the_run_scored(trained, digits):
    examples = split(digits).validation
    verdicts = judge(trained.model, digits, examples)
    answers = trained.model.probabilities(as_inputs(digits.images[examples])).argmax(axis=1)
    pairs = Counter(zip(digits.labels[examples], answers, strict=True))
    assert verdicts.confusion.trace() == trained.validation.correct
    for (label, answer), count in np.ndenumerate(verdicts.confusion):
        opened = verdicts.examples[verdicts.cell(label, answer)]
        assert count == len(opened) == pairs[label, answer]
        assert set(opened) == set(
            examples[(digits.labels[examples] == label) & (answers == answer)]
        )
    threes = digits.labels[examples] == 3
    assert verdicts.class_accuracies[3] == pytest.approx(np.mean(answers[threes] == 3))


def test_errors_come_most_confident_first(trained, digits):
    verdicts = judge(trained.model, digits, np.arange(600))
    wrong = verdicts.examples[verdicts.errors]
    probabilities = trained.model.probabilities(as_inputs(digits.images[wrong]))
    assert len(wrong) > 5
    assert (probabilities.argmax(axis=1) != digits.labels[wrong]).all()
    assert (np.diff(probabilities.max(axis=1)) < 1e-5).all()


def test_tsne_keeps_far_apart_clusters_apart():
    random = np.random.default_rng(0)
    kinds = np.arange(120) % 4
    points = 20 * np.eye(10)[kinds] + random.normal(size=(120, 10))
    itself = np.diag(np.full(120, np.inf))
    places = tsne(cdist(points, points) + itself, random.uniform(-1, 1, (120, 2)))
    assert (kinds[(cdist(places, places) + itself).argmin(axis=1)] == kinds).all()


def test_the_classes_pull_apart_on_the_map_as_it_trains(trained, digits):
    examples = split(digits).validation
    same = digits.labels[examples] == digits.labels[examples][:, None]

    def spread_and_agreement(frame):
        found = hidden_map(trained.model_at(frame).network, digits, examples)
        gaps = cdist(found.places, found.places)
        return gaps[same].mean() / gaps[~same].mean(), found.agreement

    before, after = map(spread_and_agreement, (trained.history[0], trained.history[-1]))
    assert after[0] < 0.75 * before[0]
    assert after[1] > before[1] + 0.15
