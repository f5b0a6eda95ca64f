"""How well a network does on examples that it isn't learning from."""

import numpy as np

from core.arrays import Indices
from core.data.dataset import Dataset, as_inputs
from core.losses import Loss
from core.network import Network
from core.run import Score

CHUNK = 1000


def score(network: Network, data: Dataset, examples: Indices, loss: Loss, tally: Score) -> Score:
    """`tally`, with the next thousand of `examples` that it hasn't counted yet."""
    assert data.labels is not None
    examples = examples[tally.examples : tally.examples + CHUNK]
    logits, labels = network.logits(as_inputs(data.images[examples])), data.labels[examples]
    return Score(
        tally.examples + len(examples),
        tally.correct + int(np.count_nonzero(logits.argmax(axis=1) == labels)),
        tally.total_loss + loss(logits, labels)[0] * len(examples),
    )
