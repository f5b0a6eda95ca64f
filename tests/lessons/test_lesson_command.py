import json
import subprocess
import sys
from pathlib import Path

from playground.lessons.catalogue import lessons


def command(*arguments):
    program = [sys.executable, "-c", "from playground.cli import main; main()", *arguments]
    return subprocess.run(program, capture_output=True, text=True, cwd=Path(__file__).parents[2])


def test_without_a_name_it_lists_the_lessons():
    lines = command("lesson", "--json").stdout.splitlines()
    assert [json.loads(line)["name"] for line in lines] == list(lessons())


def test_one_mended_fault_leaves_the_cnn_at_chance_and_six_make_it_learn():
    result = command("lesson", "bug-lab", "--mended", "loss", "--seed", "4", "--json")
    record = json.loads(result.stdout)
    assert (record["seed"], record["mended"]) == (4, ["loss"])
    assert record["conclusion"].startswith("With 5 faults left")
    assert record["figures"]["Yours"] < 0.13 < 0.6 < record["figures"]["Mended"]
    assert "first goes wrong at Flipped sigmoid" in record["gradient_check"]


def test_train_knows_the_faulty_parts():
    flags = ["--layers", "dense 5, lost-relu, dense 10", "--optimizer", "forgetful-adagrad"]
    assert json.loads(command("train", *flags, "--steps", "2", "--json").stdout)["steps"] == 2


def test_an_unknown_lesson_is_one_line_that_lists_the_known():
    result = command("lesson", "dropin")
    assert (result.returncode, result.stdout) == (1, "")
    assert result.stderr.startswith("Error: There is no lesson 'dropin'. Choose from zigzag")
    assert result.stderr.count("\n") == 1
