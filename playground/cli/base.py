"""What the sub-commands share: flags for an `Experiment`, and the ways to print.

Commands import lazily what is slow to load, so that `--help` is quick.
"""

import functools
import inspect
import json
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Any

import typer
lazy from rich import progress
lazy from rich.console import Console

from core.data.dataset import Dataset
from core.data.mnist import load_mnist
from core.errors import InputError
from core.experiment import Experiment
from core.losses import Loss
from core.optimizers import Optimizer
from core.parts import Part
from core.stack import PRESETS
from core.threads import MAX_THREADS
lazy from core.data.sources import read_dataset

app = typer.Typer(
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)

FAMILIES: dict[str, type[Part]] = {"optimizer": Optimizer, "loss": Loss}

Json = Annotated[bool, typer.Option("--json", help="Print only JSON, one object a line.")]
Data = Annotated[
    Path | None, typer.Option("--data", help="A file or folder to use in place of MNIST.")
]
Threads = Annotated[
    int | None, typer.Option(min=1, max=MAX_THREADS, help="How many cores to use, at most.")
]


def with_settings(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command a flag for each field of `Experiment`.

    Its `settings` argument gets a dict of those that the user gave, for `Experiment(**settings)`.
    """
    flags = [_flag("preset", str, f"A ready architecture: {', '.join(PRESETS)}.")]
    for name, field in Experiment.model_fields.items():
        default = "" if field.default in (None, ()) else f"  [default: {field.default}]"
        kind = bool if field.annotation is bool else str
        choices = f" One of {', '.join(FAMILIES[name].kinds())}." if name in FAMILIES else ""
        flags.append(_flag(name, kind, f"{field.description}{choices}{default}"))

    @functools.wraps(command)
    def wrapper(**arguments: Any) -> None:
        given = {flag.name: arguments.pop(flag.name) for flag in flags}
        settings = {name: value for name, value in given.items() if value is not None}
        for one, other in ("preset", "layers"), ("epochs", "steps"):
            if one in settings and other in settings:
                raise InputError(f"Give --{one} or --{other}, not both.")
        if (preset := settings.pop("preset", None)) is not None:
            if preset.lower() not in PRESETS:
                raise InputError(
                    f"There is no preset {preset!r}. Choose from {', '.join(PRESETS)}."
                )
            settings["layers"] = preset
        command(settings=settings, **arguments)

    own = inspect.signature(command).parameters.values()
    rest = [p.replace(kind=p.KEYWORD_ONLY) for p in own if p.name != "settings"]
    wrapper.__signature__ = inspect.Signature([*flags, *rest])  # type: ignore[attr-defined]
    wrapper.__annotations__ = {p.name: p.annotation for p in [*flags, *rest]}
    return wrapper


def _flag(name: str, kind: type, about: str) -> inspect.Parameter:
    annotation = Annotated[kind | None, typer.Option(help=about, metavar="VALUE")]  # type: ignore[valid-type]
    return inspect.Parameter(
        name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=annotation
    )


def load_data(path: Path | None) -> Dataset:
    """MNIST, or the user's data at 28×28."""
    if path is None:
        return load_mnist()
    return read_dataset(path).resized()


def check_writable(path: Path | None, data: Path | None = None) -> None:
    """Refuse before the training, rather than after it."""
    if path is None:
        return
    if path.is_dir() or not path.parent.is_dir() or not os.access(path.parent, os.W_OK):
        raise InputError(f"Can't save {path}: it must be a file in a folder that you can write to.")
    if data and path.exists() and data.exists() and path.samefile(data):
        raise InputError(f"Can't save {path}: that is your data. Choose another name.")


def print_json(record: dict[str, Any]) -> None:
    print(json.dumps(record, allow_nan=False), flush=True)


def printable(text: str) -> str:
    """A name from a file must not move the cursor or recolour the terminal."""
    return text if text.isprintable() else ascii(text)


def complain(message: str) -> None:
    print("Error:", *map(printable, message.split()), file=sys.stderr)


@contextmanager
def progress_bar(*, hidden: bool) -> Iterator[Callable[[float, str], None]]:
    """Yields `show(share done, text)`. The bar goes to standard error, and only on a terminal."""
    text = progress.TextColumn("{task.description}", markup=False)
    columns = progress.BarColumn(), progress.TaskProgressColumn(), progress.TimeElapsedColumn()
    console = Console(stderr=True)
    hidden = hidden or not console.is_terminal
    with progress.Progress(*columns, text, console=console, transient=True, disable=hidden) as bar:
        task = bar.add_task("", total=1)
        yield lambda share, about: bar.update(task, completed=share, description=about)
