"""How large the weights are before any learning."""

import math
from typing import Literal

Init = Literal["he", "xavier"] | float


def weight_std(init: Init, fan_in: int) -> float:
    """The standard deviation for a unit with `fan_in` inputs: √(2/n), √(1/n), or as given.

    Xavier keeps a signal's variance from layer to layer. He doubles it, as ReLU cuts off half.
    """
    if isinstance(init, str):
        return math.sqrt((2 if init == "he" else 1) / fan_in)
    return init
