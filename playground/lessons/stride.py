from collections.abc import Sequence

from core.arrays import SIDE
from core.data.dataset import Dataset, as_inputs
from core.data.split import split
from core.experiment import Experiment
from core.layers.windows import cells, stops
from core.race.entrant import Entrant
from core.race.measures import ACCURACY
from core.race.race import Race
from core.trace import Trace
from playground.charts.lesson_html import maps_to_scale
from playground.lessons.base import Finding, Lesson, Panel
from playground.lessons.excerpts import Excerpt
from playground.lessons.scores import mean_of

KERNEL = 5
SETTINGS = {"Plain": (1, 0), "Pad 2": (1, 2), "Stride 2": (2, 0), "Stride 4": (4, 0)}
"""Stride and padding."""


class Stride(Lesson):
    name = "stride"
    title = "Stride and padding"
    topic, place = "Convolution", 3
    question = "What do stride and padding do to a feature map, and what does it cost?"
    setup = f"One layer of 8 filters, {KERNEL}×{KERNEL}, and then the answer; 500 steps of Adam."
    excerpts = (Excerpt(stops), Excerpt(cells))

    def race(self) -> Race:
        base = Experiment(steps=500, lr=0.003, seed=self.seed, checks=12, score_test=False)
        stacks = tuple(
            f"conv 8x{KERNEL}x{KERNEL} stride={stride} pad={pad}, relu, dense 10"
            for stride, pad in SETTINGS.values()
        )
        return Race(base, "layers", stacks, seeds=1)

    def entries(self) -> dict[str, Experiment]:
        return dict(zip(SETTINGS, self.race().lineup, strict=True))

    def watch(self, entrants: Sequence[Entrant]) -> list[Panel]:
        return [self.curves(entrants, ACCURACY, "is the extra work worth it?")]

    def conclude(self, entrants: Sequence[Entrant], data: Dataset) -> Finding:
        digit = as_inputs(data.images[split(data).test[:1]])
        rows, figures, sides, work = [], {}, {}, {}
        for entrant, (stride, pad) in zip(entrants, SETTINGS.values(), strict=True):
            run, name = entrant.runs[0], entrant.name
            maps = Trace(run.model.network, digit).outputs[2][0]
            sides[name], work[name] = maps.shape[-1], run.architecture.multiplications
            figures[name] = mean_of(entrant, ACCURACY)
            formula = f"⌊({SIDE} + 2·{pad} − {KERNEL}) / {stride}⌋ + 1 = {sides[name]}"
            rows.append((name, formula, maps[:4]))

        def told(name: str) -> str:
            return (
                f"{name} makes them {sides[name]}×{sides[name]}, for "
                f"{work[name] / work['Plain']:.0%} of the multiplications: {figures[name]:.1%}."
            )

        side = sides["Plain"]
        plain = f"Plain maps are {side}×{side}, and score {figures['Plain']:.1%}."
        conclusion = " ".join([plain, *map(told, list(SETTINGS)[1:])])
        panel = Panel("Feature maps", "four of each, drawn to scale", maps_to_scale(rows))
        return Finding(conclusion, figures, [panel])
