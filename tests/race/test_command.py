import json

import pytest
from typer.testing import CliRunner

from core.errors import InputError
from core.experiment import Experiment
from core.runfile import load_run
from core.training import fit
from playground.cli import race
from playground.cli.base import app


@pytest.fixture
def command(monkeypatch, digits):
    """The runs train in this process. The workers are tested in `test_fairness.py`."""
    monkeypatch.setattr(race, "train_all", lambda all_, *_, **__: [fit(e, digits) for e in all_])

    def run(flags):
        return CliRunner().invoke(app, ["race", *flags.split()], catch_exceptions=False).stdout

    return run


def test_json_holds_the_entrants_as_trained_alone_and_the_winner(command, digits, tmp_path):
    flags = "--preset two-layer --steps 20 --lr 0.002 --seed 4 --vary optimizer=sgd,adam --seeds 3"
    record = json.loads(command(f"{flags} --json --save {tmp_path}/best.digits"))
    sgd, adam = record["entrants"]
    assert (sgd["name"], adam["name"], record["winner"]) == ("sgd", "adam", "adam")
    assert sgd["first_loss"] == adam["first_loss"]
    alone = [
        fit(Experiment(layers="two-layer", steps=20, lr=0.002, seed=s), digits) for s in (4, 5, 6)
    ]
    assert adam["final_loss"] == pytest.approx(sum(run.final_loss for run in alone) / 3)
    assert (load_run(tmp_path / "best.digits").values == alone[0].values).all()


def test_the_table_marks_divergence_and_one_seed_names_no_winner(command):
    text = command("--preset two-layer --steps 10 --optimizer sgd --vary lr=0.1,1000 --seeds 1")
    assert "Rate 1000 (diverged)" in text
    assert "Too close to call" in text


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--vary lr=1,2 --vary init=1,2", "varies one setting"),
        ("--judge speed", "--judge can't be 'speed'"),
        ("--judge accuracy --target 95", "at most 1"),
        ("--target 0", "above 0"),
        ("--vary lr=1,2 --sweep", "learning rates already"),
    ],
)
def test_bad_flags_name_the_cause(command, flags, cause):
    with pytest.raises(InputError, match=cause):
        command(flags)
