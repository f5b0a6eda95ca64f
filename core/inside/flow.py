"""One digit's way through a network: each layer's output, and what each input added to it."""

from dataclasses import dataclass

import numpy as np

from core.arrays import Array
from core.inside.windows import windows
from core.layers import Conv, Dense
from core.network import Network
from core.trace import Trace, unit_weights


@dataclass(frozen=True, eq=False)
class Flow:
    network: Network
    outputs: list[Array]
    """The input, then each layer's output: (channels, height, width) or (units,)."""

    def contributions(self, index: int) -> Array | None:
        """(units, inputs): what each input map or unit adds to each of a layer's sums.

        For a convolution it is the mean over the output map. None for other kinds of layer.
        """
        layer, x = self.network.layers[index], self.outputs[index]
        if not isinstance(layer, Conv | Dense):
            return None
        weights = unit_weights(self.network, index)
        with np.errstate(all="ignore"):
            if isinstance(layer, Conv):
                x = windows(layer, x).mean(axis=(1, 2))
            added: Array = np.einsum("uchw,chw->uc", weights, x) if x.ndim == 3 else weights * x
        return added


def follow(network: Network, image: Array) -> Flow:
    return Flow(network, [output[0] for output in Trace(network, image[None]).outputs])
