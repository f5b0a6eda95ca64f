import json

import pytest
from typer.testing import CliRunner

import playground.cli.data
import playground.cli.serve  # noqa: F401 (makes it a sub-command)
from playground.cli.base import app

HALF_INK = ",".join(["0"] * 32 + ["255"] * 32)


def run(tmp_path, text, *flags):
    (path := tmp_path / "pets.csv").write_text(text)
    result = CliRunner().invoke(app, ["data", str(path), *flags], catch_exceptions=False)
    return result.stdout


@pytest.mark.parametrize(
    ("labels", "counts"), [(["dog,", "cat,", "dog,"], {"cat": 1, "dog": 2}), ([""] * 3, None)]
)
def test_json_describes_the_data_at_its_own_size(tmp_path, labels, counts):
    record = json.loads(run(tmp_path, "\n".join(label + HALF_INK for label in labels), "--json"))
    assert (record["count"], record["side"], record["mean_pixel"]) == (3, 8, 0.5)
    assert record["label_counts"] == counts


def test_a_class_name_cannot_steer_the_terminal(tmp_path):
    output = run(tmp_path, f"\x1b[2Jcat,{HALF_INK}\ndog,{HALF_INK}")
    assert "1  dog" in output
    assert "\x1b" not in output
