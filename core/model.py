"""A network that can be asked: weights, and the names of its answers."""

from dataclasses import dataclass

import numpy as np

from core.arrays import SIDE, Array
from core.errors import InputError
from core.losses import softmax
from core.network import Network


@dataclass(frozen=True)
class Model:
    network: Network
    class_names: tuple[str, ...]

    def probabilities(self, images: Array) -> Array:
        """(batch, 28, 28) from 0 to 1 in, (batch, classes) out."""
        if np.asarray(images).dtype.kind != "f" or np.shape(images)[-2:] != (SIDE, SIDE):
            raise InputError(f"Give {SIDE}×{SIDE} images as floats from 0 to 1; see `as_inputs`.")
        images = np.reshape(images, (-1, SIDE, SIDE))
        if not len(images):
            return np.empty((0, len(self.class_names)), np.float32)
        with np.errstate(all="ignore"):  # a network that starts with huge weights overflows
            return softmax(np.nan_to_num(self.network.logits(images)))
