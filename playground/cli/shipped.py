"""`digit-playground build-model`"""

from pathlib import Path
from typing import Annotated

import typer

from core.runfile import save_run, weights_only
from core.training import train
from playground.cli.base import app, check_writable, progress_bar
lazy from core.shipped.examples import training_examples
lazy from core.shipped.recipe import RECIPE


@app.command()
def build_model(file: Annotated[Path, typer.Argument(help="Where to save the model.")]) -> None:
    """Train the shipped model again. It takes about 25 minutes, on MNIST and stroke templates."""
    check_writable(file)
    with progress_bar(hidden=False) as show:
        show(0, "writing digits")
        for run in train(RECIPE, training_examples()):
            show(run.step / run.total_steps, f"step {run.step:,}")
    save_run(weights_only(run), file, "Shipped model")
    print(f"Saved {file}. It reads {run.test_accuracy:.2%} of MNIST's test digits.")
