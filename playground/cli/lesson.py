"""`digit-playground lesson`"""

import time
from typing import Annotated, Any

import typer

from core.data.mnist import load_mnist
from core.errors import InputError
from playground import lessons  # noqa: F401  (so that every command knows the faulty parts)
from playground.cli.base import Json, app, print_json
from playground.cli.jobs import train_all
lazy from playground.lessons.base import Lesson
lazy from playground.lessons.bugs.exercise import Exercise
lazy from playground.lessons.catalogue import lesson_named
lazy from playground.lessons.catalogue import lessons as every_lesson


@app.command()
def lesson(
    name: Annotated[str | None, typer.Argument(help="Leave it out to list the lessons.")] = None,
    seed: Annotated[int | None, typer.Option(help="The first seed.  [default: 0]")] = None,
    variant: Annotated[str | None, typer.Option(help="One of the lesson's variants.")] = None,
    mended: Annotated[
        str | None, typer.Option(help="In the bug lab: the faults to mend, with commas, or all.")
    ] = None,
    as_json: Json = False,
) -> None:
    """List the lessons, or run one and print its conclusion."""
    given = {"seed": seed, "variant": variant, "mended": mended}
    settings = {option: value for option, value in given.items() if value is not None}
    if name is None:
        if settings:
            raise InputError(f"--{next(iter(settings))} needs the name of a lesson.")
        _list(as_json)
        return
    record = run_lesson(lesson_named(name, settings), quiet=as_json)
    if as_json:
        print_json(record)
    else:
        parts = ("question", "setup", "conclusion", "gradient_check")
        print(*(record[part] for part in parts if part in record), sep="\n\n")


def run_lesson(lesson: Lesson, *, quiet: bool) -> dict[str, Any]:
    started, experiments = time.perf_counter(), lesson.experiments()
    runs = train_all(experiments, quiet=quiet) if experiments else ()
    data = load_mnist()
    finding = lesson.finding(runs, data)
    record = {"name": lesson.name, **lesson.model_dump(), "question": lesson.question}
    record |= {"setup": lesson.setup, "conclusion": finding.conclusion, "figures": finding.figures}
    if isinstance(lesson, Exercise):
        record["gradient_check"] = lesson.checkup(data).verdict
    return record | {"seconds": time.perf_counter() - started}


def _list(as_json: bool) -> None:
    topic = None
    for name, kind in every_lesson().items():
        options = {
            "variants": list(kind.variants),
            "faults": [fault.name for fault in getattr(kind, "faults", ())],
        }
        if as_json:
            about = {"title": kind.title, "topic": kind.topic, "question": kind.question}
            print_json({"name": name, **about, **options})
            continue
        if kind.topic != topic:
            print(topic := kind.topic)
        print(f"  {name:<16}{kind.question}")
        for flag, choices in zip(("--variant", "--mended"), options.values(), strict=True):
            if choices:
                print(f"  {'':<16}{flag} {', '.join(choices)}")
