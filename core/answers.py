"""What a model says about stored pictures."""

import numpy as np

from core.arrays import Indices, Pixels
from core.data.dataset import as_inputs
from core.model import Model
from core.scoring import CHUNK


def answers(model: Model, images: Pixels) -> Indices:
    """The likeliest class of each of `images` (count, 28, 28), in little memory for any count."""
    chunks = np.split(images, range(CHUNK, len(images), CHUNK))
    return np.concatenate([model.probabilities(as_inputs(c)).argmax(axis=1) for c in chunks])
