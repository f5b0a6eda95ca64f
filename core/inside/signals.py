"""What flows through each block at one moment: its activations, weights and gradients."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from core.arrays import Array
from core.data.dataset import Dataset, as_inputs
from core.data.split import split
from core.inside.blocks import weighted_blocks
from core.inside.health import LayerHealth, measure, probe
from core.losses import Loss
from core.run import Frame, Run

PROBE = 64
"""Every frame is measured on the same examples: the first so many of the training set."""

SAMPLE = 4000
BINS = 40


class Histogram(NamedTuple):
    edges: Array
    shares: Array
    """Of the values in each bin. All 0 if none of them is a finite number."""


@dataclass(frozen=True, eq=False)
class Signals:
    layers: list[LayerHealth]
    histograms: list[dict[str, Histogram]]
    """For each of `weighted_blocks`: "activations", "weights" and "gradients" of the weights."""


def signals(run: Run, frame: Frame, data: Dataset) -> Signals:
    assert data.labels is not None
    network, examples = run.model_at(frame).network, split(data, run.experiment.train_size).train
    images, labels = as_inputs(data.images[examples[:PROBE]]), data.labels[examples[:PROBE]]
    trace, gradients = probe(network, Loss.parse(run.experiment.loss), images, labels)
    histograms = [
        {
            "activations": histogram(trace.outputs[block.activated]),
            "weights": histogram(network.parameters[block.first]["weight"]),
            "gradients": histogram(gradients.parameters[block.first]["weight"]),
        }
        for block in weighted_blocks(run.architecture)
    ]
    return Signals(measure(network, trace, gradients), histograms)


def histogram(values: Array) -> Histogram:
    """Of the middle 99% of the values, or of a fixed random sample where they are many."""
    values = values.ravel("K")
    if len(values) > SAMPLE:
        values = values[np.random.default_rng(0).integers(len(values), size=SAMPLE)]
    finite = np.sort(values[np.isfinite(values)]).astype(np.float64)
    outliers = len(finite) // 200
    low, high = finite[[outliers, -1 - outliers]] if len(finite) else (0, 0)
    if low == high:  # one thin spike, where NumPy would make the range ±0.5 at any scale
        margin = max(abs(low) * 1e-6, 1e-30)
        low, high = low - margin, high + margin
    counts, edges = np.histogram(finite, BINS, (low, high))
    return Histogram(edges, counts / len(values))
