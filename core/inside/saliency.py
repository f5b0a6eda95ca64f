"""Which pixels decided an answer.

Both maps measure a class's log-odds, log(p / (1 − p)) = z − log Σ exp(the other logits). Unlike
the probability, it still moves when the network is all but certain.
"""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from core.arrays import SIDE, Array
from core.inside.blocks import Progress, in_parts
from core.losses import softmax
from core.network import Network
from core.trace import Trace

COVER = 4
"""The side of the square that occlusion erases."""


def log_odds(logits: Array, target: int) -> Array:
    """(batch, classes) in, (batch,) out."""
    others = np.logaddexp.reduce(np.delete(logits, target, axis=1), axis=1)
    odds: Array = logits[:, target] - others
    return odds


def by_gradient(network: Network, image: Array, target: int) -> Array:
    """∂log-odds/∂pixel, (28, 28): positive where more ink would speak for the class."""
    trace = Trace(network, image[None])
    with np.errstate(all="ignore"):
        others = softmax(np.delete(trace.outputs[-1], target, axis=1))
    gradient: Array = trace.backward(np.insert(-others, target, 1, axis=1)).outputs[0][0, 0]
    return gradient


def by_occlusion(
    network: Network,
    image: Array,
    target: int,
    cover: int = COVER,
    progress: Progress | None = None,
) -> Array:
    """The log-odds lost by erasing a square, (28, 28): the mean of all squares over each pixel."""
    starts = np.arange(1 - cover, SIDE)  # squares hang over the edge, so all pixels count alike
    covered = (np.arange(SIDE) >= starts[:, None]) & (np.arange(SIDE) < starts[:, None] + cover)
    squares = covered[:, None, :, None] & covered[None, :, None, :]
    inked = (squares & (image != 0)).any(axis=(2, 3))  # erasing blank paper changes nothing
    lost = np.zeros(inked.shape)
    with np.errstate(all="ignore"):
        images = np.concatenate([image[None], image * ~squares[inked]])
        logits = [network.logits(part) for part in in_parts(images, 100, progress)]
        odds = log_odds(np.concatenate(logits), target)
        lost[inked] = odds[0] - odds[1:]
        means: Array = sliding_window_view(lost, (cover, cover)).mean(axis=(2, 3))
    return means
