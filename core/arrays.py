"""Names for the kinds of array that the engine passes around."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
"""Real numbers: float32 in training, float64 in a gradient check."""

Pixels = NDArray[np.uint8]
"""Pictures as stored: 0 is paper and 255 is full ink."""

Indices = NDArray[np.int64]
"""Class labels, or positions in a data set."""

Shape = tuple[int, ...]

SIDE = 28
"""Every network looks at pictures of SIDE × SIDE pixels."""
