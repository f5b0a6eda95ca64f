from urllib.parse import parse_qsl, urlsplit

import pytest

from core.errors import InputError
from core.experiment import Experiment
from core.race.measures import ACCURACY, TRAINING_LOSS
from core.race.race import DEFAULT_RACE, Race
from core.race.sweep import Sweep, rates_around
from core.race.text import as_text, race_of
from core.training import fit
from playground.links import link

BASE = Experiment(layers="two-layer", steps=40, seed=3)
RACES = [
    DEFAULT_RACE,
    Race(BASE, "optimizer", ("adam", "Adam beta1=0.5"), 2, (1e-5, 0.25)),
    Race(BASE, "preset", ("lenet", "dense 5, relu, dense 10"), 1),
    Race(BASE, "batch-norm", ("off", "on"), 20),
    Race(BASE, "init", ("He", "1e-2", "0"), 3),
    Race(BASE, "train_size", ("100", "none"), 3),
    Race(BASE, "rate-changes", ("none", "10:0.1,20:0.01"), 3),
]


@pytest.mark.parametrize("race", RACES, ids=lambda race: race.setting)
def test_a_link_reproduces_every_run_of_a_race(race):
    address = link("http://host:1/race", "race", race.base, **as_text(race))
    again = race_of(dict(parse_qsl(urlsplit(address).query)))
    assert again == race
    assert again.experiments() == race.experiments()


@pytest.mark.parametrize(
    ("query", "cause"),
    [
        ("vary=optimizer", "a setting and its values"),
        ("vary=colour=a,b", "can't vary 'colour'"),
        ("vary=optimizer=sgd", "2 to 8 entrants, and this has 1"),
        ("vary=seed=1,2,3,4,5,6,7,8,9", "this has 9"),
        ("vary=optimizer=sgd,adamm", "no optimizer called 'adamm'"),
        ("vary=lr=0.01,1e-2", "Two entrants are the same: 0.01"),
        ("vary=lr=0.1,-1", "learning rate can't be"),
        ("vary=lr=0.1,0.2&rates=1,2", "take no other rates"),
        ("vary=dropout=0,2", "Dropout can't be"),
        ("seeds=0", "1 to 20 seeds"),
        ("seeds=many", "Seeds can't be 'many'"),
        ("rates=0.1,0.2", "each of the 4 entrants"),
        ("rates=1,1,1,nan", "learning rate can't be"),
        ("speed=3", "no setting called 'speed'"),
    ],
)
def test_a_bad_link_says_what_is_wrong(query, cause):
    with pytest.raises(InputError, match=cause):
        race_of(dict(parse_qsl(query)))


def test_a_link_that_varies_nothing_changes_the_default_race():
    assert race_of({"seeds": "2"}).experiments() == DEFAULT_RACE.experiments()[:8]
    base = race_of({"epochs": "2"}).base
    assert (base.layers, base.epochs, base.steps) == ("deep-mlp", 2, None)


def test_entrants_are_named_for_what_sets_them_apart():
    assert [race.names for race in RACES[1:5]] == [
        ("Adam", "Adam beta1=0.5"),
        ("lenet", "Stack 2"),
        ("No batch norm", "Batch norm"),
        ("He", "Std 0.01", "Std 0"),
    ]


def test_an_entrant_has_its_own_rate_or_the_shared_one_or_its_optimizers():
    def rates(race):
        return [entry.rate for entry in race.lineup]

    race = Race(BASE, "optimizer", ("sgd", "adam"), 1)
    assert rates(race) == [0.1, 0.001]
    assert rates(Race(BASE.changed(lr=0.02), "optimizer", ("sgd", "adam"), 1)) == [0.02, 0.02]
    assert rates(race.with_rate(1, "0.5")) == [0.1, 0.5]
    assert rates(race.with_rate(1, "0.5").among(["adam", "adagrad"])) == [0.5, 0.01]


def test_varied_epochs_take_the_place_of_the_shared_steps():
    race = Race(BASE, "epochs", ("1", "2"), 1)
    assert [entry.total_steps(1000) for entry in race.lineup] == [10, 20]


def test_a_setting_that_inflates_the_training_loss_is_judged_on_validation():
    assert Race(BASE, "dropout", ("0", "0.5"), 3).measure == ACCURACY
    assert DEFAULT_RACE.measure == TRAINING_LOSS


def test_a_sweep_tries_round_rates_around_the_entrants_own():
    assert rates_around(0.012) == (0.0003, 0.001, 0.003, 0.01, 0.03, 0.1, 0.3)
    assert rates_around(1000) == (0.3, 1, 3, 10, 30, 100, 300)


def test_a_sweep_finds_the_best_rates_on_a_seed_that_the_race_does_not_use(digits):
    base = Experiment(layers="dense 10", steps=20, batch_size=20)
    sweep = Sweep(Race(base, "optimizer", ("sgd", "adam"), 20, (10, 0.001)))
    runs = [fit(experiment, digits) for experiment in sweep.experiments()]
    again = sweep.at_best(runs)
    for entry in again.lineup:
        own = [r for r in runs if r.experiment.optimizer == entry.optimizer]
        best = min((r for r in own if r.status == "finished"), key=lambda run: run.final_loss)
        assert entry.rate == best.experiment.rate
    assert not {run.experiment.seed for run in runs} & {e.seed for e in again.experiments()}
    assert sweep.responses(runs)[0].at_edge
