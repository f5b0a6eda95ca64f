from functools import cache

import pytest

from core.data.dataset import Dataset
from core.training import fit


@pytest.fixture(scope="session")
def few_digits(mnist):
    return Dataset("Few", mnist.images[:500], mnist.labels[:500], test_count=50)


@pytest.fixture(scope="session")
def brief_runs(few_digits):
    """A lesson's runs, cut down to two small steps."""

    @cache
    def run(experiment):
        return fit(experiment, few_digits)

    def runs(lesson):
        brief = {"steps": 2, "batch_size": 8, "train_size": None, "seed": 0}
        return [run(experiment.changed(**brief)) for experiment in lesson.experiments()]

    return runs
