"""Convolution as a matrix product.

The textbook's im2col copies every patch of the input into a column. We copy along the kernel's
width only (Cho and Brand, 2017), which is kernel-height times less. For a kernel 3 wide:

    input row      a b c d e          unfolded row      a b c   ┐ each channel, shifted
                                                        b c d   │ once for each column
                                                        c d e   ┘ of the kernel
                                                        1 1 1   ← multiplies the bias

The unfolded rows lie one after another in memory. So the patches of an output row are simply
the next kernel-height unfolded rows, read as one matrix without any copying:

    unfolded row 0  ┐
    unfolded row 1  │ patches[0]  ┐
    unfolded row 2  ┘             │ patches[1]
    unfolded row 3                ┘
"""

import numpy as np
from pydantic import Field

from core.arrays import Array, Shape
from core.layers.base import UNUSED, Backward, Context, Parameters, Weighted
from core.layers.products import product, summed_product
from core.layers.windows import cells, padded, slide, stops, unpadded
from core.memory import empty


class Conv(Weighted):
    """y[row] = kernels · patches[row], so d kernels = Σ dy[row] · patches[row]ᵀ."""

    name = "conv"
    title = "Conv"
    aliases = ("convolution",)
    positional = 3

    filters: int = Field(ge=1, le=512, description="How many feature maps it makes.")
    height: int = Field(3, ge=1, le=28, description="The height of a kernel.")
    width: int = Field(default_factory=lambda f: f.get("height"), ge=1, le=28)
    stride: int = Field(1, ge=1, le=28, description="How far the kernel moves at a time.")
    pad: int = Field(0, ge=0, le=14, description="The width of a border of zeros.")

    def output_shape(self, shape: Shape) -> Shape:
        rows, columns = slide(shape, self.height, self.width, self.stride, self.pad)
        return rows, self.filters, columns

    def parameter_shapes(self, shape: Shape) -> dict[str, Shape]:
        return {
            "weight": (self.filters, self.height, shape[1], self.width),
            "bias": (self.filters,),
        }

    def forward(self, x: Array, context: Context) -> tuple[Array, Backward]:
        x = padded(x, self.pad)
        shape = x.shape
        columns = stops(shape[2], self.width, self.stride)
        patches = self.im2col(x, columns, self.stride)  # (out rows, patch, out columns · batch)
        y = product(self.kernels(context.parameters), patches)

        def backward(dy: Array) -> Array:
            dy = dy.reshape(len(dy), self.filters, -1)
            self.store_gradients(summed_product(dy, patches), context)
            if not context.needs_dx:
                return UNUSED
            return unpadded(self.col2im(dy, context.parameters["weight"], shape), self.pad)

        return y.reshape(len(y), self.filters, -1, shape[-1]), backward

    def kernels(self, parameters: Parameters) -> Array:
        """One filter a row, (filters, patch), with its bias opposite the first line of ones."""
        weight = parameters["weight"].reshape(self.filters, self.height, -1)
        kernels = np.zeros((self.filters, self.height, weight.shape[2] + 1), weight.dtype)
        kernels[..., :-1] = weight
        kernels[:, 0, -1] = parameters["bias"]
        return kernels.reshape(self.filters, -1)

    def store_gradients(self, d_kernels: Array, context: Context) -> None:
        """The reverse of `kernels`: take weights and biases apart again."""
        assert context.gradients is not None
        d_kernels = d_kernels.reshape(self.filters, self.height, -1)
        context.gradients["weight"].reshape(self.filters, self.height, -1)[:] = d_kernels[..., :-1]
        context.gradients["bias"][:] = d_kernels[:, 0, -1]

    def im2col(self, x: Array, columns: int, column_stride: int) -> Array:
        """The patch matrix of each output row, as overlapping views of the unfolded rows."""
        height, channels, _, batch = x.shape
        unfolded = empty((height, channels * self.width + 1, columns, batch), x.dtype)
        for shift in range(self.width):
            unfolded[:, shift : -1 : self.width] = x[:, :, cells(shift, columns, column_stride)]
        unfolded[:, -1] = 1

        rows, lines = stops(height, self.height, self.stride), unfolded.shape[1]
        line_bytes = columns * batch * x.itemsize
        return np.ndarray(
            (rows, self.height * lines, columns * batch),
            x.dtype,
            buffer=unfolded.data,
            strides=(self.stride * lines * line_bytes, line_bytes, x.itemsize),
        )

    def col2im(self, dy: Array, weight: Array, shape: Shape) -> Array:
        """dx, of `shape`: each input cell collects dy · weight from every window that held it."""
        height, channels, width, batch = shape
        lines, columns = channels * self.width, stops(width, self.width, self.stride)

        # Unfolded row r·stride + i was seen by output row r, through kernel row i. With the kernel
        # upside down, the output rows that saw it are neighbours, and so again one matrix.
        d_unfolded = empty((height, lines, columns * batch), dy.dtype)
        for phase in range(min(self.stride, height)):
            upside_down = weight[:, phase :: self.stride][:, ::-1].swapaxes(0, 1)
            kernels = upside_down.reshape(-1, lines).T  # (lines, kernel rows · filters)
            for last, row in enumerate(range(phase, height, self.stride)):
                first = last + 1 - len(upside_down)
                seen_by = dy[max(first, 0) : last + 1].reshape(-1, columns * batch)
                seeing = kernels[:, max(-first, 0) * self.filters :][:, : len(seen_by)]
                product(seeing, seen_by, out=d_unfolded[row])

        shifted = d_unfolded.reshape(height, channels, self.width, columns, batch)
        dx = empty(shape, dy.dtype)
        dx.fill(0)
        for shift in range(self.width):
            place = np.s_[:, :, cells(shift, columns, self.stride)]
            if shift < self.stride:  # nothing is there yet, and copying is quicker than adding
                dx[place] = shifted[:, :, shift]
            else:
                dx[place] += shifted[:, :, shift]
        return dx
