import itertools
import time
from collections.abc import Callable, Sequence

import numpy as np

from core.architecture import Architecture
from core.arrays import Array
from core.data.dataset import Dataset, as_inputs
from core.data.split import split
from core.experiment import Experiment
from core.layers import Conv
from core.network import Network
from core.race.entrant import Entrant
from core.trace import Trace, unit_weights
from playground.charts.lesson import bars, log_axis
from playground.charts.tiles import sheet, titled
from playground.lessons.base import Finding, Lesson, Panel
from playground.lessons.excerpts import Excerpt

LAYER = Conv(filters=8, height=5, width=5)
IMAGES = 4
ROUNDING = 1e-9


def convolve_with_loops(images: Array, filters: Array) -> Array:
    """(images, side, side) and (filters, size, size) in; (images, filters, out, out) out."""
    size = filters.shape[-1]
    out = images.shape[-1] - size + 1
    maps = np.zeros((len(images), len(filters), out, out))
    for n, f, row, column in np.ndindex(maps.shape):
        total = 0.0
        for i, j in itertools.product(range(size), repeat=2):
            total += images[n, row + i, column + j] * filters[f, i, j]
        maps[n, f, row, column] = total
    return maps


class Im2col(Lesson):
    name = "im2col"
    title = "Loops against im2col"
    topic, place = "Convolution", 4
    question = "Why does nobody write a convolution with plain loops?"
    setup = f"The same {LAYER.filters} filters go over the same {IMAGES} digits both ways, timed."
    excerpts = (Excerpt(convolve_with_loops), Excerpt(Conv.im2col))

    def playable(self) -> dict[str, Experiment]:
        return {"lenet": Experiment(layers="lenet", seed=self.seed)}

    def conclude(self, entrants: Sequence[Entrant], data: Dataset) -> Finding:
        network = Network.create(Architecture((LAYER,)), seed=self.seed).copy(np.float64)
        images = as_inputs(data.images[split(data).test[:IMAGES]]).astype(np.float64)
        filters = unit_weights(network, 0)[:, 0]  # the biases start at zero
        slow, loops = _timed(lambda: convolve_with_loops(images, filters), tries=1)
        fast, im2col = _timed(lambda: Trace(network, images).outputs[1], tries=5)

        difference = float(np.abs(slow - fast).max())
        same = "are the same to the last bit"
        if difference:
            doubt = "mere rounding" if difference < ROUNDING else "more than rounding explains"
            same = f"differ by {difference:.0e} at most, which is {doubt}"
        minutes = loops / IMAGES * len(split(data).train) / 60
        conclusion = (
            f"The loops took {1000 * loops:,.0f} ms and im2col {1000 * im2col:.2f} ms: "
            f"{loops / im2col:,.0f} times as fast. Their {slow.size:,} numbers {same}. "
            "With loops, this one layer's forward pass "
            f"would take {minutes:,.0f} minutes an epoch."
        )
        times = {"Plain loops": [1000 * loops], "im2col": [1000 * im2col]}
        scale = log_axis("Milliseconds", (100 * im2col, 5000 * loops))
        pictures = {"Plain loops": slow[0], "im2col": fast[0], "Difference": (slow - fast)[0]}
        limit = float(np.abs(slow[0]).max())
        maps = (titled("", sheet(m, "signed", t, limit=limit), t) for t, m in pictures.items())
        panels = [
            Panel("Time", "each grid line is ten times more", bars(times, scale, "{:,.2f} ms")),
            Panel("The first digit's maps", "on one colour scale", "".join(maps)),
        ]
        figures = {"loops seconds": loops, "im2col seconds": im2col, "difference": difference}
        return Finding(conclusion, figures, panels)


def _timed(work: Callable[[], Array], tries: int) -> tuple[Array, float]:
    """The result, and the seconds of the quickest try."""
    seconds = []
    for _ in range(tries):
        started = time.perf_counter()
        result = work()
        seconds.append(time.perf_counter() - started)
    return result, min(seconds)
