"""Stacks of layers: their text form, the presets, and the settings that add layers."""

import re
from collections.abc import Iterable
from functools import lru_cache

from core.errors import InputError
from core.layers import Activation, BatchNorm, Dense, Dropout, Layer, Weighted

Stack = tuple[Layer, ...]

MAX_LAYERS = 64

PRESETS = {
    "two-layer": "dense 50, relu, dense 10",
    "deep-mlp": "dense 100, relu, " * 4 + "dense 10",
    "tiny-cnn": "conv 2x5x5, relu, maxpool 2, dense 100, sigmoid, dense 10",
    "simple-cnn": "conv 30x5x5, relu, maxpool 2, dense 100, relu, dense 10",
    "lenet": "conv 8x5x5, relu, maxpool 2, conv 16x5x5, relu, maxpool 2, dense 100, relu, dense 10",
    "deep-cnn": (
        "conv 16x3x3 pad=1, relu, conv 16x3x3 pad=1, relu, maxpool 2, "
        "conv 32x3x3 pad=1, relu, conv 32x3x3 pad=2, relu, maxpool 2, "
        "conv 64x3x3 pad=1, relu, conv 64x3x3 pad=1, relu, maxpool 2, "
        "dense 50, relu, dropout 0.5, dense 10"
    ),
}


@lru_cache(256)
def parse_stack(text: str) -> Stack:
    """A preset's name, or layers with commas or line breaks between them."""
    text = PRESETS.get(text.strip().lower(), text)
    pieces = [piece.strip() for piece in re.split(r"[,;\n]", text) if piece.strip()]
    if not 1 <= len(pieces) <= MAX_LAYERS:
        raise InputError(f"A stack has 1 to {MAX_LAYERS} layers, and this has {len(pieces)}.")
    layers = []
    for number, piece in enumerate(pieces, 1):
        try:
            layers.append(Layer.parse(piece))
        except InputError as error:
            hint = f" Or name a preset: {', '.join(PRESETS)}." if len(pieces) == 1 else ""
            raise InputError(f"Layer {number} ({piece[:40]}): {error}{hint}") from None
    return tuple(layers)


def stack_text(layers: Iterable[Layer]) -> str:
    return ", ".join(map(str, layers))


def with_dropout(layers: Stack, ratio: float) -> Stack:
    """Set the stack's own dropout layers to `ratio`.

    If it has none, put one after each hidden dense layer's activation, or else before the last.
    """
    dropout = (Dropout(ratio=ratio),) if ratio else ()
    if any(isinstance(layer, Dropout) for layer in layers):
        groups = [dropout if isinstance(layer, Dropout) else (layer,) for layer in layers]
        return sum(groups, ())
    dense = [index for index, layer in enumerate(layers) if isinstance(layer, Dense)]
    places = dense[1:] or dense
    return sum(((*dropout, x) if i in places else (x,) for i, x in enumerate(layers)), ())


def with_batch_norm(layers: Stack) -> Stack:
    """Put batch norm between each conv or dense layer and its activation."""
    result = [layers[0]]
    for layer in layers[1:]:
        if isinstance(layer, Activation) and isinstance(result[-1], Weighted):
            result.append(BatchNorm())
        result.append(layer)
    return tuple(result)
