import json
import subprocess
import sys

import pytest

from core.experiment import Experiment
from core.runfile import load_run
from core.training import fit
from playground.cli import main
from tests.browser.driver import COMMAND


@pytest.fixture
def command(monkeypatch, capsys, tmp_path):
    monkeypatch.chdir(tmp_path)

    def call(line):
        monkeypatch.setattr(sys, "argv", ["digit-playground", *line.split()])
        with pytest.raises(SystemExit) as ending:
            main()
        return ending.value.code or 0, *capsys.readouterr()

    return call


def test_train_prints_one_json_object_and_equals_the_engine():
    flags = "--preset two-layer --optimizer momentum --lr 0.05 --init 0.01 --dropout 0.1 --seed 4"
    words = [sys.executable, *COMMAND, "train", *flags.split(), "--steps=40", "--json"]
    result = json.loads(subprocess.check_output(words))
    run = fit(
        Experiment(
            layers="two-layer",
            optimizer="momentum",
            lr=0.05,
            init=0.01,
            dropout=0.1,
            seed=4,
            steps=40,
        )
    )
    assert (result["test_accuracy"], result["final_loss"]) == (run.test_accuracy, run.final_loss)
    assert result["steps"] == 40
    assert result["train_seconds"] > 0


def test_a_diverged_run_is_reported_in_valid_json(command):
    code, out, _ = command("train --preset deep-mlp --optimizer sgd --lr 1000 --json")
    result = json.loads(out, parse_constant=pytest.fail)
    assert (code, result["status"], result["test_accuracy"]) == (0, "diverged", None)


def test_a_resumed_run_equals_one_that_never_stopped(command):
    command("train --preset two-layer --steps 20 --save a.digits")
    command("train --resume a.digits --steps 10 --save a.digits")
    assert (
        load_run("a.digits").values == fit(Experiment(layers="two-layer", steps=30)).values
    ).all()


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("train --preset big", "no preset 'big'"),
        ("train --epochs 1 --steps 1", "not both"),
        ("train --batch-size 0", "Batch size can't be '0'"),
        ("train --threads 0", "--threads"),
        ("train --train-size 99999", "more than the 55,000"),
        ("train --save nowhere/a.digits", "Can't save"),
        ("train --resume a.digits", "Can't open a.digits"),
        ("train --data a.csv", "a.csv"),
        ("trian", "No such command"),
        ("--host 127.0.0.1", "goes with --classroom"),
    ],
)
def test_bad_input_gets_one_line_that_names_the_cause(command, line, cause):
    code, out, error = command(line)
    assert code != 0
    assert out == ""
    assert cause in error
    assert error.count("\n") == 1


def test_help_prints_into_a_pipe_whose_encoding_lacks_greek_as_on_windows(monkeypatch):
    monkeypatch.setenv("PYTHONIOENCODING", "cp1252")
    assert "λ" in subprocess.check_output([sys.executable, *COMMAND, "train", "--help"]).decode()


def test_saving_below_a_file_is_refused_before_the_training(command, tmp_path):
    (tmp_path / "notes").touch()
    code, out, error = command("train --preset two-layer --steps 1 --save notes/a.digits")
    assert (code, out) == (1, "")
    assert "Can't save" in error
