import numpy as np
import pytest
from scipy import stats

from core.experiment import Experiment
from core.race.entrant import Entrant
from core.race.measures import ACCURACY, TRAINING_LOSS
from core.race.standings import standings
from core.race.verdict import TOO_CLOSE, lead, verdict
from core.run import CURVE, Run, Score, Source

SETTINGS = Experiment(layers="dense 10", steps=4)
DIVERGED = None


def run_with(losses, accuracy=0.9, status="finished"):
    """Each of its steps took half a second."""
    curve = np.array([(loss, 0, 0.5) for loss in losses], CURVE)
    validation = Score(10_000, round(10_000 * accuracy), 1.0)
    source, nothing = Source("made up", "", ("a", "b"), 100), np.empty(0)
    return Run(SETTINGS, source, nothing, nothing, len(curve), status, curve, validation=validation)


def field(**final_losses):
    def run(loss):
        return run_with([9e3], status="diverged") if loss is DIVERGED else run_with([loss])

    return [Entrant(name, tuple(map(run, losses))) for name, losses in final_losses.items()]


def judged(**final_losses):
    return verdict(field(**final_losses), TRAINING_LOSS)


def test_the_interval_is_that_of_a_paired_t_test_on_log_losses(random):
    one, other = random.uniform(0.1, 0.3, (2, 6))
    expected = stats.ttest_rel(np.log(other), np.log(one)).confidence_interval(0.95)
    found = lead(*field(a=one, b=other), TRAINING_LOSS)
    assert (found.low, found.high) == pytest.approx(tuple(expected), abs=1e-6)


def test_pairing_sees_a_steady_lead_under_large_luck():
    result = judged(b=[0.2, 0.41, 0.79], a=[0.1, 0.2, 0.4])
    assert (result.winner, result.headline) == (1, "a wins")
    assert "50% below that of b" in result.reason


def test_a_winner_has_to_beat_every_rival_and_not_only_the_runner_up():
    result = judged(a=[0.1, 0.1, 0.1], b=[0.12, 0.121, 0.119], c=[0.09, 0.3, 0.5])
    assert (result.winner, result.headline) == (None, TOO_CLOSE)
    assert "apart from c. It does beat b." in result.reason


@pytest.mark.parametrize("count", [2, 4, 8])
def test_equal_entrants_get_a_winner_in_about_one_race_of_twenty_at_most(random, count):
    races = random.lognormal(-2, 0.3, (400, count, 3))
    verdicts = [judged(**dict(zip("abcdefgh", race, strict=False))) for race in races]
    at_most = stats.binom.ppf(0.99, 400, 0.05)
    assert sum(each.winner is not None for each in verdicts) <= at_most
    assert sum("does beat" in each.reason for each in verdicts) <= at_most


def test_one_seed_names_no_winner_however_large_the_lead():
    result = judged(a=[0.01], b=[2.3])
    assert result.winner is None
    assert "a had the best training loss on this one seed" in result.reason


@pytest.mark.parametrize("other", [[0.2, 0.3], [0.2001, 0.30015]])
def test_a_lead_too_small_to_matter_does_not_win_by_being_steady(other):
    assert judged(a=[0.2, 0.3], b=other).headline == TOO_CLOSE


def test_the_higher_accuracy_wins():
    def entrant(name, *accuracies):
        return Entrant(name, tuple(run_with([1], accuracy) for accuracy in accuracies))

    result = verdict([entrant("a", 0.9, 0.92, 0.91), entrant("b", 0.93, 0.951, 0.939)], ACCURACY)
    assert result.winner == 1
    assert "3.00 points above" in result.reason


def test_divergence_never_wins_and_never_blocks_a_winner():
    steady = [0.2, 0.2, 0.2]
    assert judged(a=[0.1, 0.1, DIVERGED], b=steady).winner is None
    assert judged(a=[0.1, DIVERGED, DIVERGED], b=steady).winner == 1
    assert judged(a=[0.4, 0.401, DIVERGED], b=steady).winner == 1
    assert "Every entrant diverged" in judged(a=[DIVERGED] * 2, b=[DIVERGED] * 2).reason


def test_the_interval_counts_only_the_seeds_that_both_finished():
    assert "over 2 seeds" in judged(a=[0.4, 0.401, DIVERGED], b=[0.2, 0.2, 0.2]).reason


def test_the_table_times_the_median_seed_to_the_target():
    quick, slow, never = [2, 0.4, 0.3, 0.2], [2, 1, 0.8, 0.4], [2, 1, 0.9, 0.9]
    entrants = [
        Entrant("a", tuple(map(run_with, [quick, slow, never]))),
        Entrant("b", tuple(map(run_with, [quick, never, never]))),
    ]
    _, a, b = standings(entrants, TRAINING_LOSS, target=0.5)
    assert a[1:] == [
        ("0.500", "± 0.36"),
        ("90.00%", "± 0.00"),
        ("3", "2 of 3 seeds"),
        ("1.50 s", ""),
    ]
    assert b[3] == ("–", "not reached")
