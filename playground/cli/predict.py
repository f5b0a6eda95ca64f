"""`digit-playground predict` and `evaluate`"""

from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Annotated

import typer

from core.errors import InputError
from core.evaluation import evaluate_on
from core.ink.files import drawings_in
from core.ink.glyphs import Glyph
from core.ink.reading import Reading, read_many
from core.runfile import load_run
from core.shipped import load_shipped
from playground.cli.base import Data, Json, app, complain, load_data, print_json, printable

BATCH = 256

ModelFile = Annotated[
    Path | None, typer.Option("--model", help="A saved run to use in place of the shipped model.")
]


@app.command()
def predict(
    files: Annotated[list[Path], typer.Argument(help="Pictures, or .jsonl files of strokes.")],
    model_file: ModelFile = None,
    as_json: Json = False,
) -> None:
    """Read the handwriting in pictures or strokes. A "?" means not sure."""
    model = (load_run(model_file) if model_file else load_shipped()).model
    failed = []

    def all_drawings() -> Iterator[tuple[str, list[Glyph]]]:
        for path in files:
            try:
                yield from drawings_in(path)
            except InputError as error:
                complain(str(error))
                failed.append(path)

    drawings = all_drawings()
    while batch := list(islice(drawings, BATCH)):
        sources, glyphs = zip(*batch, strict=True)
        for source, reading in zip(sources, read_many(model, glyphs), strict=True):
            _show(source, reading, as_json)
    if failed:
        raise typer.Exit(1)


def _show(source: str, reading: Reading, as_json: bool) -> None:
    if as_json:
        marks = [
            {"label": mark.label, "probability": round(mark.probability, 4), "sure": mark.sure}
            for mark in reading.marks
        ]
        print_json({"source": source, "text": reading.text, "marks": marks})
    else:
        notes = [f"{mark.probability:.0%}" if mark.sure else "not sure" for mark in reading.marks]
        answer = f"{printable(reading.text)} ({', '.join(notes)})" if notes else "no ink"
        print(f"{printable(source)}: {answer}")


@app.command()
def evaluate(model_file: ModelFile = None, data: Data = None, as_json: Json = False) -> None:
    """Score a model on labelled data. That is its test set if it has one, or else all of it."""
    run = load_run(model_file) if model_file else load_shipped()
    dataset = load_data(data)
    count, correct, _ = evaluate_on(run.model, dataset)
    has_seen = dataset.fingerprint == run.source.fingerprint and not dataset.test_count
    if as_json:
        scores = {"accuracy": correct / count, "count": count, "correct": correct}
        print_json(scores | {"trained_on_it": has_seen})
        return
    examples = "test examples" if dataset.test_count else "examples"
    print(
        f"{correct / count:.2%}: {correct:,} of {count:,} {examples} in {printable(dataset.name)}"
    )
    if has_seen:
        print("The model learned from most of these, so expect less on new ones.")
