from collections.abc import Sequence
from statistics import fmean, pstdev
from typing import ClassVar

from core.data.dataset import Dataset
from core.experiment import Experiment
from core.gradcheck import check_gradients
from core.race.entrant import Entrant
from playground.charts.lesson import bars
from playground.charts.lesson_html import table
from playground.charts.style import axis
from playground.lessons.base import Finding, Lesson, Panel
from playground.lessons.bug_lab import BugLab
from playground.lessons.excerpts import Excerpt
from playground.lessons.scores import accuracies_on_test
from playground.lessons.wording import counted, listing

ALL, NONE = "All six", "No fault"


class EachFault(Lesson):
    name = "each-fault"
    title = "Each fault alone"
    topic, place = "Bug lab", 3
    question = "Which fault does most harm, and would a gradient check have caught it?"
    setup = "tiny-cnn with one of the six faults at a time, for 1,000 steps."
    variants: ClassVar = {"5": "5 seeds", "10": "10 seeds"}
    excerpts = (Excerpt(check_gradients, first="def slope", last="return"),)
    together, may_diverge = False, True

    def seeds(self) -> int:
        return int(self.variant)

    def entries(self) -> dict[str, Experiment]:
        lab = BugLab.of({"seed": self.seed})
        alone = {fault.title: [fault.name] for fault in lab.faults}
        states = {NONE: [], **alone, ALL: [fault.name for fault in lab.faults]}
        return {title: lab.with_faults(names).changed(checks=1) for title, names in states.items()}

    def watch(self, entrants: Sequence[Entrant]) -> list[Panel]:
        scores = {entrant.name: accuracies_on_test(entrant) for entrant in entrants}
        scale = axis("Test accuracy", tickformat=".0%", range=[0, 1.05])
        return [Panel("Harm", "a dot is a seed", bars(scores, scale, "{:.1%}"))]

    def conclude(self, entrants: Sequence[Entrant], data: Dataset) -> Finding:
        lab = BugLab.of({"seed": self.seed})
        seen = {fault.title: lab.check_sees(fault, data) for fault in lab.faults}
        phrases = {fault.title: fault.phrase for fault in lab.faults}
        scores = {entrant.name: accuracies_on_test(entrant) for entrant in entrants}
        means = {name: fmean(values) for name, values in scores.items() if values}

        def told(name: str) -> str:
            score = f"{means[name]:.1%}" if name in means else "diverged"
            return f"{phrases.get(name, name.lower())} ({score})"

        worst, *_, mildest = sorted(seen, key=lambda name: means.get(name, 0))
        unseen = [told(name) for name in seen if not seen[name]]
        conclusion = (
            f"Against {told(NONE)}, the most harm comes from {told(worst)} and the least from "
            f"{told(mildest)}. The gradient check catches {sum(seen.values())} of the {len(seen)}"
            + (f", and misses {listing(unseen)}." if unseen else ".")
        )
        if diverged := sum(entrant.diverged for entrant in entrants):
            conclusion += f" Left out: {counted(diverged, 'run')} that diverged."
        spreads = {name: pstdev(scores[name]) for name in means}
        rows = [
            (
                name,
                f"{100 * means[name]:.1f} ± {spreads[name]:.1%}" if name in means else "diverged",
                {True: "catches it", False: "misses it", None: ""}[seen.get(name)],
            )
            for name in scores
        ]
        summary = table(("Fault", "Test accuracy", "Gradient check"), rows)
        panel = Panel("Caught or not", "a check tests the derivatives, not the design", summary)
        figures = {name: means.get(name) for name in scores}
        figures |= {f"{name}, std": spread for name, spread in spreads.items()}
        return Finding(conclusion, figures, [panel])
