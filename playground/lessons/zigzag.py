from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from core.data.dataset import Dataset
from core.optimizers import SGD, Momentum
from core.race.entrant import Entrant
from core.race.surfaces import BOWL, descend
from playground.charts.lesson import Line, lines
from playground.charts.style import axis
from playground.charts.surface import optimizer_path, surface_contours
from playground.lessons.base import Finding, Lesson, Panel
from playground.lessons.excerpts import Excerpt
from playground.lessons.wording import counted, listing

OPTIMIZERS = ("sgd", "momentum", "adagrad", "adam")
CLOSE_UP = replace(BOWL, x_range=(-7.5, 2), y_range=(-2.3, 2.3))


class Zigzag(Lesson):
    name = "zigzag"
    title = "Why SGD zigzags"
    topic, place = "Optimizers", 1
    question = "Why doesn't SGD head straight for the bottom?"
    setup = f"Four optimizers take {BOWL.steps} steps down a bowl whose loss is {BOWL.formula}."
    surface = "bowl"
    excerpts = (Excerpt(SGD), Excerpt(Momentum))

    def conclude(self, entrants: Sequence[Entrant], data: Dataset) -> Finding:
        paths = [optimizer_path(name, descend(BOWL, name)) for name in OPTIMIZERS]
        losses = {path.name: float(path.points[-1, 2]) for path in paths}
        crossings = [np.count_nonzero(np.diff(path.points[:, 1] > 0)) for path in paths]
        across, along = (abs(float(slope)) for slope in BOWL.slope(*np.array(BOWL.start))[::-1])
        others = (f"{path.name} {n}" for path, n in zip(paths[1:], crossings[1:], strict=True))
        ranking = (f"{name} {losses[name]:.4f}" for name in sorted(losses, key=losses.__getitem__))
        conclusion = (
            f"At the start the slope across the bowl is {across / along:.1f} times the slope along "
            f"it, and SGD follows the slope: it crosses the middle "
            f"{counted(int(crossings[0]), 'time')} in {BOWL.steps} steps ({listing(others)}). "
            f"The losses at the end, lowest first: {listing(ranking)}."
        )
        descents = [Line(p.name, np.arange(len(p.points)), p.points[:, 2], p.style) for p in paths]
        loss = axis("Loss", type="log", exponentformat="power", dtick=1)
        panels = [
            Panel("Paths", "SGD bounces from wall to wall", surface_contours(CLOSE_UP, paths)),
            Panel("Loss", "momentum overshoots", lines(descents, axis("Step"), loss)),
        ]
        return Finding(conclusion, losses, panels)
