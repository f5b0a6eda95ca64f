"""The bug lab's faulty parts. Each is a real computation with one slip in it.

They stay out of every menu, but any `Experiment` can name them.
"""

import math

import numpy as np

from core.arrays import Array, Shape
from core.initializers import Init
from core.layers import Backward, Context, Conv, Dense, Dropout, Layer, Parameters, Weighted
from core.layers.activations import ReLU, Sigmoid
from core.losses import Loss, one_hot, softmax
from core.optimizers import AdaGrad, Optimizer


class FlippedSigmoid(Sigmoid):
    name = "flipped-sigmoid"
    title = "Flipped sigmoid"
    listed = False

    def function(self, x: Array) -> Array:
        y: Array = 1 / (1 + np.exp(x))
        return y


class RawPixels(Layer):
    """Undoes the engine's scaling, so that the next layer gets the pixels as they are stored."""

    name = "raw-pixels"
    title = "Pixels 0–255"
    listed = False

    def forward(self, x: Array, context: Context) -> tuple[Array, Backward]:
        return x * 255, lambda dy: dy * 255


class Faint(Weighted):
    listed = False

    def initialize(self, parameters: Parameters, init: Init, random: np.random.Generator) -> None:
        limit = 1 / (100 * math.sqrt(len(parameters["bias"])))
        for values in parameters.values():
            values[:] = random.uniform(-limit, limit, values.shape)


class FaintConv(Faint, Conv):
    name = "faint-conv"
    title = "Faint conv"


class FaintDense(Faint, Dense):
    name = "faint-dense"
    title = "Faint dense"


class ReversingFlatten(Layer):
    name = "reversing-flatten"
    title = "Reversing flatten"
    listed = False

    def output_shape(self, shape: Shape) -> Shape:
        return (math.prod(shape),)

    def forward(self, x: Array, context: Context) -> tuple[Array, Backward]:
        flat = x.reshape(-1, x.shape[-1])
        return flat, lambda dy: dy[::-1].reshape(x.shape)


class DiagonalError(Loss):
    name = "diagonal-error"
    title = "Diagonal squared error"
    listed = False

    def __call__(self, logits: Array, labels: Array) -> tuple[float, Array]:
        p = softmax(logits)
        error = p - one_hot(labels, logits)
        gradient = error * p * (1 - p)
        return 0.5 * float((error * error).sum()) / len(p), gradient / len(p)


class SlopelessReLU(ReLU):
    name = "slopeless-relu"
    title = "Slopeless ReLU"
    listed = False
    never_falls = False  # with a wrong slope, pooling first would give another gradient

    def forward(self, x: Array, context: Context) -> tuple[Array, Backward]:
        return np.maximum(x, 0), lambda dy: dy


class LopsidedDropout(Dropout):
    name = "lopsided-dropout"
    title = "Lopsided dropout"
    listed = False

    def forward(self, x: Array, context: Context) -> tuple[Array, Backward]:
        if context.training is None:
            return x * (1 - self.ratio), lambda dy: dy * (1 - self.ratio)
        assert context.training.random is not None
        mask = context.training.random.random(x.shape, np.float32) < self.ratio
        return x * mask, lambda dy: dy * mask


class ForgetfulAdaGrad(Optimizer):
    name = "forgetful-adagrad"
    title = "Forgetful AdaGrad"
    listed = False
    default_rate = AdaGrad.default_rate
    slots = 1

    def update(self, w: Array, g: Array, state: Array, rate: float, step: int) -> None:
        squares = state[0]
        squares[:] = 0
        squares += np.square(g)
        w -= rate * g / (np.sqrt(squares) + 1e-8)


class LostReLU(Layer):
    name = "lost-relu"
    title = "Lost ReLU"
    listed = False

    def forward(self, x: Array, context: Context) -> tuple[Array, Backward]:
        np.maximum(x, 0)
        return x, lambda dy: dy
