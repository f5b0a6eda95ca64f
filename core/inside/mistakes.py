"""Where a model goes wrong. While settings are still being chosen, give it validation examples."""

from dataclasses import dataclass

import numpy as np

from core.arrays import Array, Indices
from core.data.dataset import Dataset, as_inputs
from core.inside.blocks import Progress, in_parts
from core.largest import largest
from core.model import Model


@dataclass(frozen=True, eq=False)
class Verdicts:
    """An entry for each example, from the surest answer to the least sure."""

    examples: Indices
    labels: Indices
    answers: Indices
    confidences: Array
    classes: int

    @property
    def confusion(self) -> Indices:
        """Counts (classes, classes): a row for each label, a column for each answer."""
        cells = np.bincount(self.labels * self.classes + self.answers, minlength=self.classes**2)
        return cells.reshape(self.classes, self.classes)

    @property
    def class_accuracies(self) -> Array:
        """NaN for a class without examples."""
        confusion = self.confusion
        with np.errstate(invalid="ignore"):
            shares: Array = confusion.diagonal() / confusion.sum(axis=1)
        return shares

    @property
    def errors(self) -> Indices:
        """The wrong entries, the most confident first."""
        return np.flatnonzero(self.labels != self.answers)

    def cell(self, label: int, answer: int) -> Indices:
        """The entries that one cell of the confusion matrix counts."""
        return np.flatnonzero((self.labels == label) & (self.answers == answer))

    def hardest(self, count: int) -> Indices:
        """The classes that take part in the most errors, in their own order."""
        confusion = self.confusion
        errors = confusion.sum(axis=0) + confusion.sum(axis=1) - 2 * confusion.diagonal()
        return largest(errors, count)


def judge(
    model: Model, data: Dataset, examples: Indices, progress: Progress | None = None
) -> Verdicts:
    assert data.labels is not None
    parts = in_parts(data.images[examples], 250, progress)
    probabilities = np.concatenate([model.probabilities(as_inputs(part)) for part in parts])
    # Sure answers all round to 1, but what they leave to the runner-up still tells them apart.
    order = np.argsort(np.sort(probabilities, axis=1)[:, -2], kind="stable")
    order = order[np.argsort(-probabilities.max(axis=1)[order], kind="stable")]
    examples, probabilities = examples[order], probabilities[order]
    answers, confidences = probabilities.argmax(axis=1), probabilities.max(axis=1)
    return Verdicts(examples, data.labels[examples], answers, confidences, len(model.class_names))
