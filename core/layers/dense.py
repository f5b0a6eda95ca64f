"""The dense layer, also called fully connected, linear or Affine."""

import numpy as np
from pydantic import Field

from core.arrays import Array, Shape
from core.layers.base import UNUSED, Backward, Context, Weighted
from core.layers.products import multiply_all, wide_product
from core.memory import empty


class Dense(Weighted):
    """y = W·x + b, so dW = dy·xᵀ, db = Σ dy and dx = Wᵀ·dy. Feature maps are flattened first."""

    name = "dense"
    title = "Dense"
    aliases = ("affine", "linear", "fc")
    positional = 1

    units: int = Field(ge=1, le=10_000, description="How many numbers the layer puts out.")

    def output_shape(self, shape: Shape) -> Shape:
        return (self.units,)

    def parameter_shapes(self, shape: Shape) -> dict[str, Shape]:
        return {"weight": (self.units, *shape), "bias": (self.units,)}

    def forward(self, x: Array, context: Context) -> tuple[Array, Backward]:
        weight = context.parameters["weight"].reshape(self.units, -1)  # (units, inputs)
        inputs = x.reshape(-1, x.shape[-1])  # (inputs, batch)
        y = wide_product(weight, inputs)
        y += context.parameters["bias"][:, None]

        def backward(dy: Array) -> Array:
            assert context.gradients is not None
            d_weight = context.gradients["weight"].reshape(weight.shape)
            np.add.reduce(dy, axis=1, out=context.gradients["bias"])
            products = [(dy, inputs.T, d_weight)]
            dx = empty(x.shape, dy.dtype) if context.needs_dx else UNUSED
            if context.needs_dx:
                products.append((weight.T, dy, dx.reshape(inputs.shape)))
            multiply_all(products)
            return dx

        return y, backward
