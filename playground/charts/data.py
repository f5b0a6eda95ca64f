"""A data set at a glance."""

from html import escape

import numpy as np

from core.answers import answers
from core.data.dataset import Dataset
from core.data.split import split
from core.model import Model
from playground.charts.style import GREEN, TRAINING, VALIDATION
from playground.charts.tiles import sheet, titled

SAMPLES_OF_A_CLASS = 10
ANSWERED = 36
PARTS = {"train": TRAINING, "validation": VALIDATION, "test": GREEN}


def classes_and_split(data: Dataset) -> str:
    """A row for each class: its first pictures, and how many go to each part of the split."""
    assert data.labels is not None
    classes, parts = len(data.class_names), split(data)
    counts = np.array([np.bincount(data.labels[getattr(parts, p)], None, classes) for p in PARTS])
    widths = counts / counts.sum(axis=0).max()
    key = "".join(
        f'<span><i style="background:{colour}"></i>{total:,} {part}</span>'
        for (part, colour), total in zip(PARTS.items(), counts.sum(axis=1), strict=True)
    )
    rows = []
    for label, name in enumerate(data.class_names):
        examples = data.images[np.flatnonzero(data.labels == label)[:SAMPLES_OF_A_CLASS]]
        share = len(examples) / SAMPLES_OF_A_CLASS
        strip = sheet(examples, "ink", name, columns=len(examples), limit=255) if share else ""
        bar = "".join(
            f'<i title="{count:,} {part}" style="width:{width:.2%};background:{colour}"></i>'
            for (part, colour), count, width in zip(
                PARTS.items(), counts[:, label], widths[:, label], strict=True
            )
        )
        rows.append(
            f'<b>{escape(name)}</b><div style="width:{share:.0%}">{strip}</div>'
            f'<div class="bar">{bar}</div><span>{counts[:, label].sum():,}</span>'
        )
    held_out = "it came with its own test set" if data.test_count else "each class is split alike"
    return titled(
        f"{len(data):,} pictures in {classes} classes",
        f'<div class="split-key">{key}<span>({held_out})</span></div>'
        f'<div class="classes">{"".join(rows)}</div>',
        "check that they are upright, light on dark, and in the right rows",
    )


def answered_samples(data: Dataset, model: Model) -> str:
    """The first pictures, each above what the model takes it for."""
    images = data.images[:ANSWERED]
    names = (model.class_names[answer] for answer in answers(model, images))
    tiles = "".join(
        f"<div>{sheet(image[None], 'ink', name, limit=255)}{escape(name)}</div>"
        for image, name in zip(images, names, strict=True)
    )
    return titled(
        f"{len(data):,} pictures{' without labels' if data.labels is None else ''}",
        f'<div class="answered">{tiles}</div>',
        f"the first {len(images)}, each above the model's answer",
    )
