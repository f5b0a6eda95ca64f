"""`digit-playground data`"""

from pathlib import Path
from typing import Annotated

import numpy as np
import typer

from playground.cli.base import Json, app, print_json, printable
lazy from core.data.sources import read_dataset


@app.command()
def data(
    path: Annotated[Path, typer.Argument(help="A file, a folder or a zip.")],
    as_json: Json = False,
) -> None:
    """Read a data set, and say what it holds."""
    dataset = read_dataset(path)
    side, mean_pixel = dataset.images.shape[1], float(dataset.images.mean()) / 255
    counts = None
    if dataset.labels is not None:
        totals = np.bincount(dataset.labels, minlength=len(dataset.class_names))
        counts = dict(zip(dataset.class_names, totals.tolist(), strict=True))

    if as_json:
        print_json(
            {
                "name": dataset.name,
                "count": len(dataset),
                "test_count": dataset.test_count,
                "side": side,
                "label_counts": counts,
                "mean_pixel": mean_pixel,
            }
        )
        return
    print(printable(dataset.name))
    print(f"Pictures: {len(dataset):,} of {side}×{side}, mean pixel {mean_pixel:.4f}")
    if dataset.test_count:
        print(f"Its own test set: {dataset.test_count:,} of them")
    print("No labels." if counts is None else f"{'Count':>9}  Class")
    for name, count in (counts or {}).items():
        print(f"{count:>9,}  {printable(name)}")
