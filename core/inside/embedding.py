"""The last hidden layer as a 2-D map, by t-SNE (van der Maaten and Hinton, 2008).

Points that are neighbours in the layer attract each other, and all points repel. No label is
used, so classes that pull apart on the map have done so in the network.
"""

from dataclasses import dataclass

import numpy as np

from core.arrays import Array, Indices
from core.data.dataset import Dataset
from core.inside.blocks import Progress, blocks, outputs_at
from core.network import Network

POINTS = 400
"""How many validation examples the page maps. The time grows with the square of this."""

NEIGHBOURS = 12
STEPS = 120


@dataclass(frozen=True, eq=False)
class HiddenMap:
    examples: Indices
    places: Array
    """(examples, 2), from −1 to 1."""
    agreement: float
    """The share of examples whose nearest neighbour in the layer itself is of their class."""


def pixel_places(data: Dataset, examples: Indices) -> Array:
    """A map of the raw pixels. Frames that all start from it keep each class in its place."""
    pixels = data.images[examples].reshape(len(examples), -1)
    start = np.random.default_rng(0).uniform(-1, 1, (len(examples), 2))
    return tsne(_distances(pixels), start)


def hidden_map(
    network: Network,
    data: Dataset,
    examples: Indices,
    start: Array | None = None,
    progress: Progress | None = None,
) -> HiddenMap:
    """Of what the last layer gets to see: the pixels themselves, if there is no hidden layer."""
    assert data.labels is not None
    depth, labels = blocks(network.architecture)[-1].first, data.labels[examples]
    hidden = np.concatenate(list(outputs_at(network, depth, data.images[examples], progress)))
    distances = _distances(hidden.reshape(len(examples), -1))
    places = tsne(distances, pixel_places(data, examples) if start is None else start)
    return HiddenMap(examples, places, float(np.mean(labels[distances.argmin(axis=1)] == labels)))


def tsne(distances: Array, start: Array) -> Array:
    """Descend KL(p ‖ q), whose gradient for point i is 4 Σ (pᵢⱼ − qᵢⱼ) · kᵢⱼ · (yᵢ − yⱼ).

    Here kᵢⱼ = 1 / (1 + ‖yᵢ − yⱼ‖²) and q = k / Σ k, and p is spread evenly over each point's
    nearest neighbours by `distances` (n, n).
    """
    count = len(distances)
    if count < 3:
        return start
    nearest = np.argsort(distances, axis=1, kind="stable")[:, : min(NEIGHBOURS, count // 3)]
    p = np.zeros((count, count), np.float32)
    np.put_along_axis(p, nearest, 1, axis=1)
    p = (p + p.T) / np.float32(2 * nearest.size)

    y, velocity = start.astype(np.float32), np.zeros((count, 2), np.float32)
    ones = np.ones((count, 1), np.float32)
    k, forces = np.empty_like(p), np.empty_like(p)  # reused, so that they stay in the cache
    for step in range(STEPS):
        squares = (y * y).sum(axis=1, keepdims=True)
        np.matmul(np.hstack([-2 * y, squares + 1, ones]), np.hstack([y, ones, squares]).T, out=k)
        np.reciprocal(k, out=k)
        # Extra attraction at first lets the clusters gather before they spread out.
        exaggeration = 4 if step < STEPS // 2 else 1
        np.multiply(k, -1 / (exaggeration * ((k @ ones).sum() - count)), out=forces)
        forces += p
        forces *= k
        pulled = forces @ np.hstack([y, ones])
        velocity = 0.8 * velocity + count * (pulled[:, :2] - pulled[:, 2:] * y)
        y += velocity
    y -= y.mean(axis=0)
    places: Array = y / (np.abs(y).max() or 1)
    return places


def _distances(points: Array) -> Array:
    """Squared, with each point infinitely far from itself so that it isn't its own neighbour."""
    points = np.nan_to_num(points).astype(np.float64)
    points -= points.mean(axis=0)
    products = points @ points.T
    distances: Array = products.diagonal() + products.diagonal()[:, None] - 2 * products
    np.fill_diagonal(distances, np.inf)
    return distances
