import json
import subprocess
import sys

import numpy as np
import pytest

from core.experiment import Experiment
from core.runfile import load_named_run, load_run, save_run
from core.training import advance, fit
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


def test_a_resumed_run_keeps_its_name(command):
    save_run(fit(Experiment(layers="two-layer", steps=2)), "a.digits", "Homework 3")
    command("train --resume a.digits --steps 1 --save a.digits")
    run, name = load_named_run("a.digits")
    assert (run.step, name) == (3, "Homework 3")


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
        ("train --save " + "a" * 300, "too long"),
        ("build-model nowhere/a.digits", "Can't save"),
        ("--workers 1 race", "don't go with race"),
        ("train --optimizer adam:lr=1", "no use for 'lr'. Its form is 'adam beta1= beta2='"),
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


def test_help_prints_into_a_pipe_whose_encoding_lacks_greek(monkeypatch):
    monkeypatch.setenv("PYTHONIOENCODING", "cp1252")
    assert "λ" in subprocess.check_output([sys.executable, *COMMAND, "train", "--help"]).decode()


def test_saving_below_a_file_is_refused_before_the_training(command, tmp_path):
    (tmp_path / "notes").touch()
    code, out, error = command("train --preset two-layer --steps 1 --save notes/a.digits")
    assert (code, out) == (1, "")
    assert "Can't save" in error


@pytest.fixture
def table(tmp_path, digits):
    rows = np.column_stack([digits.labels[:100], digits.images[:100].reshape(100, -1)])
    np.savetxt(tmp_path / "a.csv", rows, "%d", ",")
    return tmp_path / "a.csv"


@pytest.mark.parametrize("name", ["train", "race"])
def test_saving_never_replaces_the_data(command, table, name):
    before = table.read_bytes()
    code, _, error = command(f"{name} --steps 1 --data a.csv --save ./a.csv")
    assert (code, table.read_bytes()) == (1, before)
    assert "that is your data" in error


def test_a_finished_run_is_not_diagnosed_on_other_data(command, table):
    flags = "--preset two-layer --train-size 20 --steps 50 --data a.csv --save a.digits --json"
    assert json.loads(command(f"train {flags}")[1])["diagnosis"]
    assert json.loads(command("train --resume a.digits --json")[1])["diagnosis"] is None


def raising(error):
    def fail(*_, **__):
        raise error

    return fail


def test_a_run_is_saved_even_if_its_report_cannot_be_written(command, monkeypatch):
    monkeypatch.setattr("playground.cli.train.print_json", raising(OSError(28, "No space left")))
    code, _, error = command("train --preset two-layer --steps 2 --save a.digits --json")
    assert (code, error) == (1, "Error: [Errno 28] No space left\n")
    assert load_run("a.digits").status == "finished"


def test_ctrl_c_during_the_imports_ends_quietly(command, monkeypatch):
    monkeypatch.setattr("core.parts.import_all", raising(KeyboardInterrupt))
    assert command("train") == (130, "", "")


def test_after_ctrl_c_the_printed_flags_finish_the_same_run(command, monkeypatch, table):
    def interrupted(run, data, **_):
        yield advance(run, data, until=5)
        raise KeyboardInterrupt

    flags = "train --preset two-layer --steps 20 --dropout 0.2 --data a.csv"
    command(f"{flags} --save whole.digits")
    with monkeypatch.context() as patch:
        patch.setattr("playground.cli.train.snapshots", interrupted)
        code, _, advice = command(f"{flags} --save cut.digits")
    assert (code, load_run("cut.digits").step) == (130, 5)
    command(f"train {advice.partition('Go on with')[2]} --save cut.digits")
    assert (load_run("cut.digits").values == load_run("whole.digits").values).all()
