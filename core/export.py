"""Results to take away: tables for a spreadsheet, and the code that repeats a run."""

import csv
import io
import re
import shlex
from collections.abc import Iterable, Iterator, Mapping, Sequence

from core.arrays import Array
from core.experiment import Experiment
from core.run import Check, Run

_SCORES = Check._fields[1:]


def curves_csv(named_runs: Mapping[str, Run]) -> str:
    """A row for each step of each run. The last four columns are filled where it was checked."""
    header = "run", "step", "learning_rate", "batch_loss", "batch_accuracy", *_SCORES
    return _table(header, (row for item in named_runs.items() for row in _curve_rows(*item)))


def predictions_csv(probabilities: Array, class_names: Sequence[str]) -> str:
    """A row for each picture, numbered from 1, in the columns that Kaggle asks for."""
    names = [_as_text(name) for name in class_names]
    labels = (names[best] for best in probabilities.argmax(axis=1))
    return _table(("ImageId", "Label"), enumerate(labels, 1))


def python_script(experiment: Experiment, data_path: str | None = None) -> str:
    """Trains to the same weights, on the data at `data_path` or else on MNIST."""
    settings = "".join(f"    {name}={value!r},\n" for name, value in _settings(experiment).items())
    imports = "from core.experiment import Experiment\nfrom core.training import fit\n"
    training = "run = fit(experiment)"
    if data_path is not None:
        imports = (
            f"from pathlib import Path\n\nfrom core.data.sources import read_dataset\n{imports}"
        )
        training = f"data = read_dataset(Path({data_path!r}))\nrun = fit(experiment, data)"
    return (
        f"{imports}\nexperiment = Experiment(\n{settings})\n{training}\n"
        'print(run.status, "with test accuracy", run.test_accuracy)\n'
    )


def command_line(experiment: Experiment, data_path: str | None = None) -> str:
    """The same as `python_script`, for a POSIX shell."""
    words, as_text = ["digit-playground", "train"], experiment.as_text()
    for name, value in _settings(experiment).items():
        flag = name.replace("_", "-")
        if isinstance(value, bool):
            words.append(f"--{flag}" if value else f"--no-{flag}")
        else:
            words += [f"--{flag}", as_text.get(name, str(value))]
    return shlex.join(words if data_path is None else [*words, "--data", data_path])


def _settings(experiment: Experiment) -> dict[str, object]:
    """The architecture and the seed are spelled out even at their defaults."""
    settings = {"layers": experiment.layers, **experiment.differences(), "seed": experiment.seed}
    if experiment.steps:
        settings.pop("epochs", None)
    return settings


def _curve_rows(name: str, run: Run) -> Iterator[Sequence[object]]:
    name, total_steps = _as_text(name), run.total_steps
    experiment = run.experiment.changed(lr=run.experiment.rate)
    scores = {check.step: [f"{score:.7g}" for score in check[1:]] for check in run.checks}
    unchecked = [""] * len(_SCORES)
    yield name, 0, "", "", "", *scores.get(0, unchecked)
    for step, (loss, accuracy, _) in enumerate(run.curve.tolist(), 1):
        batch = experiment.rate_at(step - 1, total_steps), loss, accuracy
        yield name, step, *(f"{value:.7g}" for value in batch), *scores.get(step, unchecked)


def _as_text(text: str) -> str:
    """A spreadsheet runs a cell that starts with = + - or @, unless an apostrophe comes first.

    In some countries a cell also starts after a semicolon. A number such as -1 is no formula.
    """
    text = " ".join(text.split())
    is_number = re.fullmatch(r"[+-][\d.]+", text)
    return text if is_number else re.sub(r'(^|;)(?=[ "]*[=+\-@])', r"\1'", text)


def _table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    content = io.StringIO()
    writer = csv.writer(content, lineterminator="\n")
    writer.writerow(header)
    writer.writerows(rows)
    return content.getvalue()
