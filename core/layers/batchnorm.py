"""Batch normalisation: each unit, or each channel of a feature map, gets mean 0 and variance 1."""

import numpy as np

from core.arrays import Array, Shape
from core.initializers import Init
from core.layers.base import Backward, Context, Layer, Parameters

EPSILON = 1e-5
FORGETTING = 0.1
"""The weight of the newest batch in the running statistics."""


class BatchNorm(Layer):
    """y = scale · x̂ + shift, where x̂ = (x − mean) / √(variance + ε).

    Training takes the mean and variance from the batch, so they pass a gradient too:
    dx = scale / √(variance + ε) · (dy − mean(dy) − x̂ · mean(dy · x̂)).
    Prediction uses their running averages.
    """

    name = "batchnorm"
    title = "Batch norm"
    aliases = ("bn",)
    needs_whole_batch = True

    def parameter_shapes(self, shape: Shape) -> dict[str, Shape]:
        channels = shape[1] if len(shape) == 3 else shape[0]
        return dict.fromkeys(["scale", "shift", "running_mean", "running_variance"], (channels,))

    def initialize(self, parameters: Parameters, init: Init, random: np.random.Generator) -> None:
        parameters["scale"][:] = parameters["running_variance"][:] = 1

    def forward(self, x: Array, context: Context) -> tuple[Array, Backward]:
        parameters, shape = context.parameters, x.shape
        # As (rows, channels, the rest), maps and vectors are handled alike.
        x = x.reshape(len(x) if x.ndim == 4 else 1, len(parameters["scale"]), -1)
        count = x.shape[0] * x.shape[2]
        ones = np.ones(x.shape[2], x.dtype)

        mean = _dot(x, ones) / count if context.training else parameters["running_mean"]
        centred = x - mean[:, None]
        if context.training:
            variance = _dot(centred, centred) / count
            # Early batches count equally, so the arbitrary starting values are gone at once.
            newest = max(FORGETTING, 1 / (context.training.step + 1))
            for name, value in ("running_mean", mean), ("running_variance", variance):
                parameters[name] *= 1 - newest
                parameters[name] += newest * value
        else:
            variance = parameters["running_variance"]
        inverse_std = 1 / np.sqrt(variance + EPSILON)
        gain = (parameters["scale"] * inverse_std)[:, None]
        y = centred * gain
        y += parameters["shift"][:, None]

        def backward(dy: Array) -> Array:
            assert context.gradients is not None
            dy = dy.reshape(centred.shape)
            d_shift = context.gradients["shift"][:] = _dot(dy, ones)
            d_scale = context.gradients["scale"][:] = _dot(dy, centred) * inverse_std
            if not context.training:
                return np.reshape(dy * gain, shape)
            dx: Array = centred * (d_scale * inverse_std / -count)[:, None]
            dx += dy
            dx -= (d_shift / count)[:, None]
            dx *= gain
            return dx.reshape(shape)

        return y.reshape(shape), backward


def _dot(a: Array, b: Array) -> Array:
    """Σ a·b for each channel."""
    total: Array = np.vecdot(a, b).sum(axis=0)
    return total
