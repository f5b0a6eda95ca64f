"""One person's digits, and what fine-tuning on them did."""

from html import escape

import numpy as np

from core.answers import answers
from core.data.dataset import DIGITS
from core.handwriting import Handwriting
from core.model import Model
from core.run import Run
from playground.charts.tiles import sheet, titled


def gallery(digits: Handwriting, model: Model) -> str:
    """A column for each digit. A misread one carries the model's answer."""
    said = answers(model, digits.images)

    def tile(index: np.intp) -> str:
        label = digits.labels[index]
        picture = sheet(digits.images[index][None], "ink", DIGITS[label], limit=255)
        mistake = "" if said[index] == label else f"<em>{DIGITS[said[index]]}</em>"
        return f'<div class="{"kept" if digits.kept_back[index] else ""}">{picture}{mistake}</div>'

    columns = "".join(
        f"<div><b>{name}</b>{''.join(map(tile, np.flatnonzero(digits.labels == label)))}</div>"
        for label, name in enumerate(DIGITS)
    )
    return titled(
        f"It reads {np.count_nonzero(said == digits.labels):,} of your {len(digits):,} digits",
        f'<div class="gallery">{columns}</div>',
        "red is a wrong answer; framed digits are kept back from fine-tuning",
    )


def before_and_after(name: str, run: Run, right_before: int) -> str:
    """`run` has finished fine-tuning, and read so many of the kept-back digits at its start."""
    kept, first, last = run.test.examples, run.checks[0], run.checks[-1]
    rows = [
        ("Your digits, kept back", f"{right_before} of {kept}", f"{run.test.correct} of {kept}"),
        (
            f"{run.validation.examples:,} of MNIST's test digits",
            f"{first.validation_accuracy:.1%}",
            f"{last.validation_accuracy:.1%}",
        ),
    ]
    body = "".join(f"<tr><th>{escape(a)}</th><td>{b}</td><td>{c}</td></tr>" for a, b, c in rows)
    head = "<tr><th>Read right</th><th>Before</th><th>After</th></tr>"
    return titled(
        name,
        f'<table class="tuned">{head}{body}</table>',
        f"began from “{run.begun_from}”; it should learn your hand and not forget MNIST",
    )
