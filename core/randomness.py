"""Every random choice of a run is a function of its seed and of what the choice is for.

No generator is carried from step to step. So a run can stop and go on anywhere, and runs that
differ in one setting still share their starting weights, their batches and their dropout masks.
"""

from typing import Literal, get_args

import numpy as np

Purpose = Literal["weights", "order", "dropout", "augment", "split"]
_PURPOSES = get_args(Purpose)


def generator(seed: int, purpose: Purpose, number: int = 0) -> np.random.Generator:
    return np.random.default_rng([seed, _PURPOSES.index(purpose), number])
