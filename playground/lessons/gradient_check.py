from collections.abc import Sequence

from core.architecture import layer_title
from core.data.dataset import Dataset
from core.experiment import Experiment
from core.gradcheck import check_gradients
from core.layers import Dense
from core.losses import CrossEntropy
from core.network import Network
from core.race.entrant import Entrant
from playground.charts.lesson import agreement, bars, log_axis
from playground.lessons.base import Finding, Lesson, Panel
from playground.lessons.bugs.walk import IMAGES, first_images
from playground.lessons.excerpts import Excerpt
from playground.lessons.wording import listing


class GradientCheckLesson(Lesson):
    name = "gradient-check"
    title = "Gradient check"
    topic, place = "Bug lab", 2
    question = "How do we know that backprop is right?"
    setup = f"Nudge weights of two-layer one by one, on {IMAGES} images, and watch the loss."
    excerpts = (
        Excerpt(check_gradients, first="def slope", last="return"),
        Excerpt(Dense.forward, first="def backward", last="return y"),
    )

    def playable(self) -> dict[str, Experiment]:
        return {"two-layer": Experiment(layers="two-layer", init=0.01, seed=self.seed)}

    def conclude(self, entrants: Sequence[Entrant], data: Dataset) -> Finding:
        settings = self.playable()["two-layer"]
        network = Network.create(settings.architecture(), settings.init, settings.seed)
        checks = {
            f"{layer_title(network.layers[check.layer])} {check.parameter}": check
            for check in check_gradients(network, *first_images(data), CrossEntropy(), samples=40)
        }
        differences = {name: check.mean_difference for name, check in checks.items()}
        wrong = [name for name, check in checks.items() if not check.agrees]
        verdict = f"Backprop is wrong for {listing(wrong)}" if wrong else "The two agree"
        conclusion = (
            f"{verdict}. On {sum(len(check.backprop) for check in checks.values())} parameters, "
            f"backprop and nudging differ by {max(differences.values()):.1e} on average in the "
            "worst of the four arrays. Nudging all "
            f"{network.architecture.parameter_count:,} would take two passes each; backprop gets "
            "every slope from one."
        )
        slopes = {name: (check.numerical, check.backprop) for name, check in checks.items()}
        scale = log_axis("Mean difference", (1e-13, 1e-2))
        sizes = bars({name: [value] for name, value in differences.items()}, scale, "{:.1e}")
        panels = [
            Panel("Slopes", "right ones lie on the diagonal", agreement(slopes)),
            Panel("Differences", "rounding alone stays far to the left", sizes),
        ]
        return Finding(conclusion, differences, panels)
