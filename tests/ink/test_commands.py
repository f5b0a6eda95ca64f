import json
import sys
from dataclasses import replace

import numpy as np
import pytest

from core.data.dataset import Dataset
from core.data.mnist import load_mnist
from core.errors import InputError
from core.evaluation import evaluate_on
from core.experiment import Experiment
from core.export import predictions_csv
from core.runfile import load_run, save_run
from core.shipped import load_shipped
from playground.cli import main
from tests.ink.samples import DIGITS, number, painted, placed


@pytest.fixture
def command(monkeypatch, capsys, tmp_path):
    """Runs in an empty folder, and gives the exit code, the lines of output and the errors."""
    monkeypatch.chdir(tmp_path)

    def run(line):
        monkeypatch.setattr(sys, "argv", ["digit-playground", *line.split()])
        with pytest.raises(SystemExit) as stop:
            main()
        out, err = capsys.readouterr()
        return stop.value.code or 0, out.splitlines(), err.splitlines()

    return run


def lines(*drawings):
    return [json.dumps({"strokes": strokes}) for strokes in drawings]


def texts(out):
    return {record["source"]: record["text"] for record in map(json.loads, out)}


@pytest.mark.parametrize(
    ("encoding", "end"), [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-16", "\r")]
)
def test_predict_answers_each_line_however_the_file_was_saved(command, tmp_path, encoding, end):
    rows = [*lines(DIGITS["7"], number("42")), "", *lines([])]
    (tmp_path / "a.JSONL").write_bytes(end.join(rows).encode(encoding))
    code, out, err = command("predict a.JSONL --json")
    assert (code, err) == (0, [])
    assert texts(out) == {"a.JSONL:1": "7", "a.JSONL:2": "42", "a.JSONL:4": ""}


def test_bad_files_and_lines_get_a_message_and_cost_no_other_answer(command, tmp_path):
    (tmp_path / "a.jsonl").write_text("\n".join(["{oops", *lines(DIGITS["2"])]))
    (tmp_path / "b.png").write_text("words")
    painted(placed(DIGITS["8"], 0.7, 25, 12), (96, 96)).save(tmp_path / "c.png")
    code, out, err = command("predict a.jsonl b.png missing.png c.png --json")
    assert code == 1
    assert texts(out) == {"a.jsonl:2": "2", "c.png": "8"}
    for line, cause in zip(err, ["a.jsonl: Line 1", "not a picture", "No such file"], strict=True):
        assert cause in line


def test_predict_answers_with_the_class_names_of_the_given_model(command, tmp_path):
    run = load_shipped()
    renamed = replace(run, source=run.source._replace(class_names=tuple("abcdefghij")))
    save_run(renamed, tmp_path / "m.digits")
    (tmp_path / "a.jsonl").write_text(*lines(DIGITS["2"]))
    assert command("predict a.jsonl --model m.digits")[1][0].startswith("a.jsonl:1: c (")


def test_evaluate_counts_right_answers_in_a_table(command, tmp_path):
    # MNIST begins 5, 0, 4, 1, 9. The last label here is wrong on purpose.
    table = np.column_stack([[5, 0, 4, 1, 2], load_mnist().images[:5].reshape(5, -1)])
    np.savetxt(tmp_path / "a.csv", table, "%d", ",")
    record = json.loads(*command("evaluate --data a.csv --json")[1])
    assert (record["accuracy"], record["count"]) == (0.8, 5)


def test_classes_are_matched_by_name_and_unused_ones_are_ignored():
    data = Dataset("Two", load_mnist().images[1:3], np.array([2, 0]), ("4", "cat", "0"))
    assert evaluate_on(load_shipped().model, data)[:2] == (2, 2)


@pytest.mark.parametrize(
    ("labels", "cause"), [(np.array([0, 1]), "lacks.*cat"), (None, "no labels")]
)
def test_data_that_the_model_cannot_be_scored_on_is_refused(labels, cause):
    data = Dataset("Two", load_mnist().images[:2], labels, ("4", "cat"))
    with pytest.raises(InputError, match=cause):
        evaluate_on(load_shipped().model, data)


def test_build_model_trains_the_recipe_and_saves_it(command, monkeypatch, tmp_path):
    short = Experiment(layers="two-layer", steps=3, checks=1)
    monkeypatch.setattr("playground.cli.shipped.RECIPE", short)
    monkeypatch.setattr("playground.cli.shipped.training_examples", load_mnist)
    assert command("build-model m.digits")[0] == 0
    run = load_run(tmp_path / "m.digits")
    assert (run.experiment, run.status) == (short, "finished")


def test_data_of_another_size_is_scored_and_labelled_as_it_is_stored():
    doubled = load_mnist().images[:3].repeat(2, axis=1).repeat(2, axis=2)
    data, model = Dataset("Large", doubled, np.array([5, 0, 4])), load_shipped().model
    assert evaluate_on(model, data)[:2] == (3, 3)
    assert predictions_csv(model, data).split() == ["ImageId,Label", "1,5", "2,0", "3,4"]


def test_a_line_of_broken_json_is_told_where_it_breaks(command, tmp_path):
    (tmp_path / "a.jsonl").write_text('{"strokes": []},\n')
    assert "Line 1: The JSON breaks at character 16" in command("predict a.jsonl")[2][0]
