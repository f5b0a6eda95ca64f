"""What a network makes of a drawing or a picture."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Protocol

import numpy as np

from core.arrays import Array
from core.ink.glyphs import CANVAS, Glyph, glyphs_of_picture, glyphs_of_strokes
from core.ink.strokes import Strokes

NOT_SURE = "?"


class Classifier(Protocol):
    """The part of `core.model.Model` that reading needs."""

    @property
    def class_names(self) -> Sequence[str]: ...

    def probabilities(self, images: Array, /) -> Array: ...


@dataclass(frozen=True, eq=False)
class Mark:
    """One character, as the network saw it and as it judged it."""

    image: Array
    """(28, 28) float32"""
    probabilities: Array
    """(classes,)"""
    label: str
    """The likeliest class, even when it isn't sure."""
    sure: bool

    @property
    def probability(self) -> float:
        """Of the label."""
        return float(self.probabilities.max())


@dataclass(frozen=True, eq=False)
class Reading:
    marks: tuple[Mark, ...]
    """From left to right."""

    @property
    def text(self) -> str:
        """Such as "7" or "42": empty without ink, and with "?" for a mark that isn't sure."""
        return "".join(mark.label if mark.sure else NOT_SURE for mark in self.marks)


def read_strokes(
    model: Classifier,
    strokes: Strokes,
    *,
    centre: bool = True,
    size: float = CANVAS,
    pen: float | None = None,
) -> Reading:
    return read_glyphs(model, glyphs_of_strokes(strokes, centre=centre, size=size, pen=pen))


def read_picture(model: Classifier, content: bytes, *, centre: bool = True) -> Reading:
    return read_glyphs(model, glyphs_of_picture(content, centre=centre))


def read_glyphs(model: Classifier, glyphs: Sequence[Glyph]) -> Reading:
    return read_many(model, [glyphs])[0]


def read_many(model: Classifier, drawings: Sequence[Sequence[Glyph]]) -> list[Reading]:
    """A reading for each drawing, from one batch through the network."""
    glyphs = [glyph for drawing in drawings for glyph in drawing]
    answers = model.probabilities(np.stack([glyph.image for glyph in glyphs])) if glyphs else ()
    marks = (
        Mark(glyph.image, answer, model.class_names[answer.argmax()], _is_sure(glyph, answer))
        for glyph, answer in zip(glyphs, answers, strict=True)
    )
    return [Reading(tuple(islice(marks, len(drawing)))) for drawing in drawings]


def _is_sure(glyph: Glyph, probabilities: Array) -> bool:
    """Tidy ink needs little confidence, so that a half-trained network still shows its guess."""
    least = min(2 / len(probabilities), 0.2)
    return glyph.oddness < 1 and bool(probabilities.max() > least + (1 - least) * glyph.oddness)
