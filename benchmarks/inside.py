"""Time each tab of the Inside page, with nothing cached: its computing and its pictures.

python -m benchmarks.inside [--layers simple-cnn] [--steps 300]

Exits with 1 if a tab takes more CPU time than the target.
"""

import argparse
import statistics
import sys
import time
from collections.abc import Callable

from core.data.dataset import Dataset, as_inputs
from core.data.mnist import load_mnist
from core.data.split import split
from core.experiment import Experiment
from core.inside.arithmetic import strongest, work_out
from core.inside.blocks import weighted_blocks
from core.inside.embedding import POINTS, hidden_map
from core.inside.favourites import SEARCHED, favourites
from core.inside.flow import follow
from core.inside.mistakes import judge
from core.inside.replay import answers, change, moments
from core.inside.saliency import by_gradient, by_occlusion
from core.inside.signals import signals
from core.inside.windows import im2col
from core.layers import Conv
from core.run import Run
from core.threads import using_threads
from core.training import fit
from playground.charts.inside import arithmetic, filters, flow, maps, mistakes, over_time
from playground.charts.style import to_json

TARGET_SECONDS = 0.5
REPEATS = 5


def tabs(run: Run, data: Dataset) -> dict[str, Callable[[], object]]:
    model, network, names = run.model, run.model.network, data.class_names
    parts, frames, block = split(data), moments(run), weighted_blocks(run.architecture)[0]
    image, steps = as_inputs(data.images[parts.test[0]]), [frame.step for frame in frames]

    def layers_tab() -> object:
        return flow.flow_picture(follow(network, image), model.probabilities(image[None])[0], names)

    def arithmetic_tab() -> object:
        way = follow(network, image)
        html = arithmetic.worked_example(work_out(way, block, 0, strongest(way, block, 0)), 0)
        if isinstance(network.layers[block.first], Conv):
            product = im2col(network, block.first, way.outputs[block.first])
            html += arithmetic.matrix_picture(product, 0, 0)
        return html

    def filters_tab() -> object:
        found = favourites(network, block, data, parts.train[:SEARCHED])
        return filters.favourites_picture(network, block, found, data, 0)

    def pixels_tab() -> object:
        found = by_gradient(network, image, 7), by_occlusion(network, image, 7)
        return [to_json(maps.evidence_chart(values, image)) for values in found]

    def learning_tab() -> object:
        chart = over_time.answer_chart(answers(run, frames, image), names, steps, 0)
        return to_json(chart), filters.first_layer(change(run, frames[0], frames[-1]))

    def signals_tab() -> object:
        measured = [signals(run, frame, data) for frame in frames]
        return [
            to_json(over_time.ridges([m.histograms[0][kind] for m in measured], kind, steps, 0))
            for kind in measured[0].histograms[0]
        ]

    def mistakes_tab() -> object:
        verdicts = judge(model, data, parts.validation)
        hidden = hidden_map(network, data, parts.validation[:POINTS])
        return (
            to_json(mistakes.confusion_chart(verdicts, names, None)),
            mistakes.examples_picture(verdicts, verdicts.errors, data),
            to_json(mistakes.hidden_chart(hidden, data)),
        )

    return {
        "Layers": layers_tab,
        "Arithmetic": arithmetic_tab,
        "Filters": filters_tab,
        "Pixels": pixels_tab,
        "Learning": learning_tab,
        "Signals": signals_tab,
        "Mistakes": mistakes_tab,
    }


def seconds(work: Callable[[], object]) -> tuple[float, float]:
    """CPU time and wall time."""
    cpu, wall = time.process_time(), time.perf_counter()
    work()
    return time.process_time() - cpu, time.perf_counter() - wall


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--layers", default="simple-cnn")
    parser.add_argument("--steps", type=int, default=300)
    options, data = parser.parse_args(), load_mnist()
    run = fit(Experiment(**vars(options), checks=1, score_test=False), data)

    print(f"{options.layers}, {len(moments(run))} frames, one thread, median of {REPEATS}")
    print(f"{'Tab':<12}{'CPU s':>8}{'Wall s':>8}   within {TARGET_SECONDS} s")
    slowest = 0.0
    with using_threads(1):
        for name, work in tabs(run, data).items():
            times = [seconds(work) for _ in range(REPEATS)]
            cpu, wall = map(statistics.median, zip(*times, strict=True))
            slowest = max(slowest, cpu)
            print(f"{name:<12}{cpu:8.3f}{wall:8.3f}   {'yes' if cpu <= TARGET_SECONDS else 'NO'}")
    return int(slowest > TARGET_SECONDS)


if __name__ == "__main__":
    sys.exit(main())
