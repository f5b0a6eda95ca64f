"""A plane through the space of weights, the real loss on it, and the entrants' paths seen from it.

With every saved position, less the start, as a row of M, the plane is spanned by M's first two
right singular vectors. No other plane through the start comes closer to the paths. The share that
it captures of a path with displacements dₜ is Σ‖dₜ projected‖² / Σ‖dₜ‖².
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from core.architecture import Architecture
from core.arrays import Array
from core.data.dataset import Dataset, as_inputs
from core.data.split import split
from core.errors import InputError
from core.inside.blocks import Progress
from core.layers.base import Training
from core.losses import Loss
from core.network import Network
from core.run import Run
from core.threads import using_threads
from core.trace import Trace

WORK = 2e10
"""What a slice may cost, in multiplications: about a second."""


class Track(NamedTuple):
    steps: list[int]
    points: Array
    """Rows of (x, y, loss). The loss is that of the real weights, which lie off the plane."""
    share: float


@dataclass(frozen=True, eq=False)
class LossSlice:
    x: Array
    y: Array
    losses: Array
    """(y, x)"""
    tracks: list[Track]
    share: float
    """Of all the paths together."""
    examples: int


def check_shared_space(runs: Sequence[Run]) -> None:
    if not runs:
        raise InputError("Every entrant diverged on the first seed, so there are no paths to draw.")
    if len({(_without_dropout(run), run.experiment.loss) for run in runs}) > 1:
        raise InputError("Entrants with different layers or losses have no landscape in common.")


def loss_slice(runs: Sequence[Run], data: Dataset, progress: Progress | None = None) -> LossSlice:
    """The loss is that of a fixed sample of training examples, with dropout off."""
    check_shared_space(runs)
    architecture = _without_dropout(runs[0])
    learned = architecture.parameter_count
    paths = [np.stack([frame.values[:learned] for frame in run.history]) for run in runs]
    if not any((path != path[0]).any() for path in paths):
        raise InputError("No entrant has moved from its start, so there are no paths to draw.")
    side, count = _affordable(architecture, sum(map(len, paths)))
    loss_at, examples = _sample_loss(runs, architecture, data, count)

    with using_threads(1), np.errstate(all="ignore"):
        origin = np.mean([path[0] for path in paths], axis=0)
        plane = _best_plane(np.concatenate(paths) - origin)
        tracks, seen, whole = [], [], []
        for run, path in zip(runs, paths, strict=True):
            places = (path - origin) @ plane.T
            seen.append(np.square(places - places[0]).sum(dtype=np.float64))
            whole.append(np.square(path - path[0]).sum(dtype=np.float64))
            points = np.column_stack([places, [loss_at(weights) for weights in path]])
            share = float(seen[-1] / whole[-1]) if whole[-1] else 1.0
            tracks.append(Track([frame.step for frame in run.history], points, share))

        x, y = _around(np.concatenate([track.points[:, :2] for track in tracks]), side)
        losses = np.empty((side, side))
        for row in range(side):
            if progress:
                progress(row / side)
            on_row = origin + np.float32(y[row]) * plane[1]
            losses[row] = [loss_at(on_row + np.float32(across) * plane[0]) for across in x]
    return LossSlice(x, y, losses, tracks, float(sum(seen) / sum(whole)), examples)


def _best_plane(moves: Array) -> Array:
    """Two orthonormal rows. M·Mᵀ is tiny, and its eigenvectors lead to M's singular vectors."""
    _, mixtures = np.linalg.eigh((moves @ moves.T).astype(np.float64))
    directions = mixtures[:, [-1, -2]].T.astype(np.float32) @ moves
    plane: Array = np.linalg.qr(directions.T)[0].T
    return np.where((plane @ moves[-1] < 0)[:, None], -plane, plane)  # paths run up and right


def _around(places: Array, side: int) -> Array:
    """Grid lines for x and for y that take in all places, with room around them."""
    low, high = places.min(axis=0), places.max(axis=0)
    room = 0.15 * (high - low).max()
    return np.linspace(low - room, high + room, side).T


def _affordable(architecture: Architecture, frames: int) -> tuple[int, int]:
    """The grid's side and the number of examples. Moving a value costs as much as many products."""
    example = architecture.multiplications + 30 * architecture.values_per_example
    for side in 21, 17, 13, 9:
        count = int((WORK / (side**2 + frames) - 30 * architecture.size) / example)
        if count >= 100:
            break
    return side, min(max(count, 20), 500)


def _sample_loss(
    runs: Sequence[Run], architecture: Architecture, data: Dataset, count: int
) -> tuple[Callable[[Array], float], int]:
    assert data.labels is not None
    smallest = min(runs, key=lambda run: run.source.train_count).experiment
    examples = split(data, smallest.train_size).train[:count]
    images, labels = as_inputs(data.images[examples]), data.labels[examples]
    loss, network = Loss.parse(smallest.loss), Network.create(architecture)

    def loss_at(weights: Array) -> float:
        network.values[: len(weights)] = weights
        if len(weights) == architecture.size:
            return loss(network.logits(images), labels)[0]
        # No running statistics belong to a point of the plane, so batch norm uses the sample's.
        return loss(Trace(network, images, Training(0)).outputs[-1], labels)[0]

    return loss_at, len(examples)


def _without_dropout(run: Run) -> Architecture:
    return run.experiment.changed(dropout=0).architecture(len(run.source.class_names))
