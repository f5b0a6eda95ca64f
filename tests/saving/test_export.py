import csv
import io
import os
import runpy
import shlex
import subprocess
import sys
from dataclasses import replace
from pathlib import Path
from urllib.parse import parse_qsl, urlsplit

import numpy as np
import pytest

from core.data.dataset import as_inputs
from core.data.sources import read_dataset, read_upload
from core.experiment import Experiment
from core.export import (
    command_line,
    curves_csv,
    data_path,
    file_name,
    pictures_csv,
    predictions_csv,
    python_script,
    told_apart,
)
from core.runfile import load_run
from core.training import advance, begin, fit
from playground.links import link, settings_of

ROOT = Path(__file__).resolve().parents[2]
AWKWARD_NAME = """-it's "my" $(touch oops); `data`.csv"""
SETTINGS = Experiment(
    layers="conv 2x5x5 stride=3, relu, dense 12, tanh, dense 10",
    optimizer="momentum momentum=0.8",
    lr=0.02,
    init=0.05,
    dropout=0.1,
    batch_norm=True,
    batch_size=20,
    epochs=1,
    train_size=200,
    weight_decay=1e-5,
    augment=0.2,
    seed=7,
    score_test=False,
)


def steered(data):
    """A run whose rate was changed on the way, and that was trained on after its end."""
    run = advance(begin(SETTINGS, data), data, until=4).with_rate(0.1 / 3)
    return fit(fit(run, data).extended(5), data)


def rows(text):
    return list(csv.DictReader(io.StringIO(text)))


@pytest.fixture(scope="module")
def run(small):
    return steered(small)


@pytest.fixture
def own(small, tmp_path, monkeypatch):
    """Three classes, uploaded from a file that lies in the current folder."""
    content = pictures_csv(replace(small, labels=small.labels % 3, class_names=("a", "b", "c")))
    monkeypatch.chdir(tmp_path)
    Path(AWKWARD_NAME).write_text(content)
    return read_upload({AWKWARD_NAME: content.encode()})


def run_script(text, folder):
    (folder / "repeat.py").write_text(text)
    return runpy.run_path(str(folder / "repeat.py"))["run"]


def test_the_script_repeats_a_run_on_mnist(tmp_path):
    run = fit(Experiment(layers="two-layer", steps=5, rate_changes="2:0.1", score_test=False))
    assert np.array_equal(run_script(python_script(run.experiment), tmp_path).values, run.values)


def test_the_script_repeats_a_steered_run_on_own_data_and_notices_other_data(own, tmp_path):
    run = steered(own)
    script = python_script(run.experiment, run.source)
    assert np.array_equal(run_script(script, tmp_path).values, run.values)
    Path(AWKWARD_NAME).write_text(pictures_csv(replace(own, images=own.images[::-1])))
    with pytest.raises(AssertionError, match="other data"):
        run_script(script, tmp_path)


@pytest.mark.skipif(os.name != "posix", reason="the command is written for a POSIX shell")
def test_the_command_repeats_a_steered_run_on_own_data_in_a_real_shell(own):
    run = steered(own)
    program = shlex.join([sys.executable, "-c", "from playground.cli import main; main()"])
    command = command_line(run.experiment, run.source).replace("digit-playground", program, 1)
    environment = os.environ | {"PYTHONPATH": str(ROOT)}
    subprocess.run(f"{command} --save again.digits", shell=True, check=True, env=environment)
    assert np.array_equal(load_run("again.digits").values, run.values)
    assert sorted(path.name for path in Path().iterdir()) == [AWKWARD_NAME, "again.digits"]


def test_a_link_holds_every_setting_of_a_steered_run(run):
    query = urlsplit(link("http://localhost:8501/data", "", run.experiment)).query
    assert settings_of(dict(parse_qsl(query))) == run.experiment


@pytest.mark.parametrize(
    ("name", "path"),
    [
        ("digits.zip", "digits.zip"),
        ("kaggle.zip, without test.csv (no labels)", "kaggle.zip"),
        ("train.csv, test.csv", "my-data"),
    ],
)
def test_the_code_looks_for_a_file_by_its_name_and_for_several_in_a_folder(small, name, path):
    assert data_path(replace(small, name=name)) == path


def test_the_curves_have_a_row_for_each_step_and_scores_at_the_checks(run, small):
    table = rows(curves_csv({"mine": run, "not begun": begin(SETTINGS, small)}))
    assert [row["run"] for row in table] == ["mine"] * 16 + ["not begun"]
    assert [int(row["step"]) for row in table] == [*range(16), 0]
    steps = table[1:16]
    assert np.allclose([float(row["batch_loss"]) for row in steps], run.curve["loss"])
    assert np.allclose([float(row["learning_rate"]) for row in steps], [0.02] * 4 + [0.1 / 3] * 11)
    checked = {int(r["step"]): float(r["validation_loss"]) for r in table if r["validation_loss"]}
    assert checked == pytest.approx({check.step: check.validation_loss for check in run.checks})


@pytest.mark.parametrize(
    ("name", "cell"),
    [
        ("=1+1", "'=1+1"),
        ("\t @SUM(A1)", "'@SUM(A1)"),
        ("-2+3", "'-2+3"),
        ("a;+b", "a;'+b"),
        ('Zoë, "the best"\r\nrun', 'Zoë, "the best" run'),
        ("-1", "-1"),
    ],
)
def test_a_name_stays_text_in_a_spreadsheet(run, small, name, cell):
    assert {row["run"] for row in rows(curves_csv({name: run}))} == {cell}
    model = replace(run.model, class_names=(name,) * 10)
    assert {row["Label"] for row in rows(predictions_csv(model, small))} == {cell}


def test_predictions_keep_the_order_of_the_pictures(run, small):
    many = replace(small, images=np.tile(small.images, (7, 1, 1)), labels=None)
    table = rows(predictions_csv(run.model, many))
    expected = run.model.probabilities(as_inputs(small.images)).argmax(axis=1).tolist() * 7
    assert [(int(r["ImageId"]), int(r["Label"])) for r in table] == list(enumerate(expected, 1))


@pytest.mark.parametrize("count", [1, 2, 30])
def test_downloaded_pictures_read_back_as_they_were(small, tmp_path, count):
    few = replace(small, images=small.images[:count], labels=small.labels[:count])
    (tmp_path / "my-handwriting.csv").write_text(pictures_csv(few))
    assert read_dataset(tmp_path / "my-handwriting.csv").fingerprint == few.fingerprint


def test_runs_of_one_name_are_all_kept():
    named = [("a", 1), ("a (2)", 2), ("a", 3)]
    assert told_apart(named) == {"a": 1, "a (2)": 2, "a (3)": 3}


def test_a_file_name_holds_no_path_and_is_never_empty():
    assert file_name("../Zoë's run: 1", ".csv") == "Zoë-s-run-1.csv"
    assert file_name("//", ".csv") == "run.csv"
