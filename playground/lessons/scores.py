"""What lessons read off their runs."""

from statistics import fmean

from core.race.entrant import Entrant
from core.race.measures import Measure


def mean_of(entrant: Entrant, measure: Measure) -> float:
    """For an entrant that hasn't diverged."""
    return fmean(entrant.scores(measure))


def train_accuracies(entrant: Entrant) -> list[float]:
    """Of the seeds that have finished, on up to 500 training images, with dropout off."""
    return [run.checks[-1].train_accuracy for run in entrant.runs if run.status == "finished"]


def accuracies_on_test(entrant: Entrant) -> list[float]:
    """Of the seeds that have finished."""
    return [run.test_accuracy for run in entrant.runs if run.test_accuracy is not None]
