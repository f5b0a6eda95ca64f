"""A run over time, from the frames that its history holds."""

from collections.abc import Sequence

import numpy as np

from core.arrays import Array
from core.network import Network
from core.run import Frame, Run


def moments(run: Run) -> tuple[Frame, ...]:
    """The history, and then the present unless the run has diverged. Never empty."""
    if run.history and (run.status == "diverged" or run.history[-1].step == run.step):
        return run.history
    return (*run.history, Frame(run.step, run.values))


def answers(run: Run, frames: Sequence[Frame], image: Array) -> Array:
    """The probabilities (frames, classes) for one image (28, 28)."""
    return np.concatenate([run.model_at(frame).probabilities(image[None]) for frame in frames])


def change(run: Run, start: Frame, end: Frame) -> Network:
    """A network whose weights are what training added between two frames: to look at, not ask."""
    return Network(run.architecture, end.values - start.values)
