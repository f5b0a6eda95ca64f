"""A stack of layers fitted to an input: every shape, and where each parameter is kept."""

import math
from dataclasses import dataclass
from functools import cached_property

from core.arrays import SIDE, Array, Shape
from core.errors import InputError
from core.layers import Layer, Parameters
from core.stack import Stack

PICTURE = (SIDE, 1, SIDE)


@dataclass(frozen=True)
class Architecture:
    """Nothing here allocates, so limits can be checked before a network exists."""

    layers: Stack
    input_shape: Shape = PICTURE

    @cached_property
    def shapes(self) -> list[Shape]:
        """The input's shape and then each layer's output: (height, channels, width) or (units,)."""
        shapes = [self.input_shape]
        for number, layer in enumerate(self.layers, 1):
            try:
                shapes.append(layer.output_shape(shapes[-1]))
            except InputError as error:
                raise InputError(f"Layer {number} ({layer}): {error}") from None
        return shapes

    @cached_property
    def _places(self) -> list[tuple[int, str, slice, Shape]]:
        """All numbers lie in one vector: [ weights | other learned ones | running statistics ]."""
        wanted = [
            (index, name, shape)
            for index, layer in enumerate(self.layers)
            for name, shape in layer.parameter_shapes(self.shapes[index]).items()
        ]
        wanted.sort(key=lambda entry: (not is_learned(entry[1]), entry[1] != "weight"))
        places, end = [], 0
        for index, name, shape in wanted:
            start, end = end, end + math.prod(shape)
            places.append((index, name, slice(start, end), shape))
        return places

    def views(self, vector: Array) -> list[Parameters]:
        """Each layer's parameters by name, as views into the flat vector."""
        views: list[Parameters] = [{} for _ in self.layers]
        for index, name, place, shape in self._places:
            views[index][name] = vector[place].reshape(shape)
        return views

    @cached_property
    def size(self) -> int:
        """The length of the flat vector."""
        return max((place.stop for _, _, place, _ in self._places), default=0)

    @cached_property
    def weight_count(self) -> int:
        return sum(math.prod(shape) for _, name, _, shape in self._places if name == "weight")

    @cached_property
    def parameter_counts(self) -> list[int]:
        """How many numbers each layer learns."""
        counts = [0] * len(self.layers)
        for index, name, _, shape in self._places:
            counts[index] += math.prod(shape) * is_learned(name)
        return counts

    @cached_property
    def parameter_count(self) -> int:
        return sum(self.parameter_counts)

    @cached_property
    def fan_ins(self) -> dict[int, int]:
        """For each layer with weights, how many inputs one of its units has."""
        return {i: math.prod(shape[1:]) for i, name, _, shape in self._places if name == "weight"}

    @cached_property
    def multiplications(self) -> int:
        """In the forward pass of one example."""
        return sum(n * math.prod(self.shapes[i + 1]) for i, n in self.fan_ins.items())

    @cached_property
    def values_per_example(self) -> int:
        """About how many numbers a training step holds for each example: outputs and patches."""
        patches = sum(
            n * self.shapes[i][0] * self.shapes[i + 1][2] // getattr(self.layers[i], "height", 1)
            for i, n in self.fan_ins.items()
            if len(self.shapes[i + 1]) == 3
        )
        return patches + sum(map(math.prod, self.shapes))


def is_learned(name: str) -> bool:
    return not name.startswith("running_")


def shape_text(shape: Shape) -> str:
    """As the textbook writes it: channels × height × width."""
    return f"{shape[1]}×{shape[0]}×{shape[2]}" if len(shape) == 3 else str(shape[0])


def layer_title(layer: Layer) -> str:
    """Such as "Conv 8×5×5 pad=1"."""
    return layer.title + str(layer).removeprefix(layer.name).replace("x", "×")
