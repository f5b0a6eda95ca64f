"""Results to take away: tables for a spreadsheet, and the code that repeats a run."""

import csv
import io
import re
import shlex
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import count

from core.answers import answers
from core.data.dataset import Dataset
from core.experiment import Experiment
from core.model import Model
from core.run import Check, Run, Source

_SCORES = Check._fields[1:]


def curves_csv(named_runs: Mapping[str, Run]) -> str:
    """A row for each step of each run. The last four columns are filled where it was checked."""
    header = "run", "step", "learning_rate", "batch_loss", "batch_accuracy", *_SCORES
    return _table(header, (row for item in named_runs.items() for row in _curve_rows(*item)))


def told_apart[Thing](named: Iterable[tuple[str, Thing]]) -> dict[str, Thing]:
    """Things by name. The second of a name gets "(2)" after it, and so on."""
    result: dict[str, Thing] = {}
    for name, thing in named:
        spellings = (f"{name} ({number})" if number > 1 else name for number in count(1))
        result[next(spelling for spelling in spellings if spelling not in result)] = thing
    return result


def predictions_csv(model: Model, data: Dataset) -> str:
    """A row for each picture, numbered from 1, in the columns that Kaggle asks for."""
    names = [_as_text(name) for name in model.class_names]
    labels = (names[answer] for answer in answers(model, data.resized().images))
    return _table(("ImageId", "Label"), enumerate(labels, 1))


def pictures_csv(data: Dataset) -> str:
    """Labelled pictures under Kaggle's header, which `--data` reads back."""
    assert data.labels is not None
    names, pixels = [_as_text(name) for name in data.class_names], data.images.shape[1] ** 2
    pairs = zip(data.labels, data.images, strict=True)
    rows = ([names[label], *image.ravel().tolist()] for label, image in pairs)
    return _table(["label", *(f"pixel{i}" for i in range(pixels))], rows)


def python_script(experiment: Experiment, data: Source | Dataset | None = None) -> str:
    """Trains to the same weights, on `data` or else on MNIST. It stops if the data differs."""
    settings = "".join(f"    {name}={value!r},\n" for name, value in _settings(experiment).items())
    imports = "from core.experiment import Experiment\nfrom core.training import fit\n"
    training = "run = fit(experiment)"
    if data is not None:
        imports = f"from core.data.sources import read_dataset\n{imports}"
        training = (
            f"data = read_dataset({data_path(data)!r}).resized()\n"
            f"assert data.fingerprint == {data.fingerprint!r}, 'this is other data'\n"
            "run = fit(experiment, data)"
        )
    return (
        f"{imports}\nexperiment = Experiment(\n{settings})\n{training}\n"
        "print(run.status, 'with test accuracy', run.test_accuracy)\n"
    )


def command_line(experiment: Experiment, data: Source | Dataset | None = None) -> str:
    """The same training as `python_script`, for a POSIX shell."""
    words, as_text = ["digit-playground", "train"], experiment.as_text()
    for name, value in _settings(experiment).items():
        flag = name.replace("_", "-")
        if isinstance(value, bool):
            words.append(f"--{flag}" if value else f"--no-{flag}")
        else:
            words += [f"--{flag}", as_text.get(name, str(value))]
    return shlex.join(words if data is None else [*words, "--data", data_path(data)])


def data_path(data: Source | Dataset) -> str:
    """Where the code looks for the data: the file of its name, or a folder for several files."""
    name = data.name.partition(", without ")[0]
    return "my-data" if ", " in name else "".join(filter(str.isprintable, name))


def file_name(name: str, suffix: str) -> str:
    """A name that every file system takes."""
    return (re.sub(r"\W+", "-", name)[:60].strip("-") or "run") + suffix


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


def csv_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    """Any small table. Its text stays text in a spreadsheet."""
    return _table(header, ([_as_text(c) if isinstance(c, str) else c for c in row] for row in rows))


def _table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    content = io.StringIO()
    writer = csv.writer(content, lineterminator="\n")
    writer.writerow(header)
    writer.writerows(rows)
    return content.getvalue()
