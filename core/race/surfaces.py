"""Losses of just two weights, so that a whole descent by the real optimizers can be seen."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

import numpy as np

from core.arrays import Array
from core.optimizers import Optimizer

Point = tuple[float, float]

ESCAPE = 1000
"""A path ends when it is so far from the origin: it has diverged, or found no floor."""


@dataclass(frozen=True, eq=False)
class Surface:
    title: str
    formula: str
    look_for: str
    height: Callable[[Array, Array], Array]
    slope: Callable[[Array, Array], tuple[Array, Array]]
    """(∂f/∂x, ∂f/∂y)"""
    x_range: Point
    y_range: Point
    start: Point
    steps: int
    rates: Mapping[str, float] = field(default_factory=dict)
    minima: tuple[Point, ...] = ()

    def rate(self, optimizer: str) -> float:
        """A rate that suits this surface. An optimizer without its own borrows a relative's."""
        family = type(Optimizer.parse(optimizer)).__mro__
        names = (getattr(kind, "name", "") for kind in family)
        return next((self.rates[name] for name in names if name in self.rates), self.rates["adam"])

    def grid(self, points: int = 81) -> tuple[Array, Array, Array]:
        """x (points,), y (points,) and the heights (y, x)."""
        x, y = np.linspace(*self.x_range, points), np.linspace(*self.y_range, points)
        return x, y, self.height(*np.meshgrid(x, y))


def descend(
    surface: Surface,
    optimizer: str,
    rate: float | None = None,
    start: Point | None = None,
    steps: int | None = None,
) -> Array:
    """Rows of (x, y, height), from the start on: (steps + 1, 3), or fewer if the path escapes.

    What isn't given is the surface's own.
    """
    rule, rate = Optimizer.parse(optimizer), rate or surface.rate(optimizer)
    w = np.array(start or surface.start, np.float64)
    state, points = rule.init(w), [w.copy()]
    for step in range(1, (steps or surface.steps) + 1):
        rule.update(w, np.array(surface.slope(*w)), state, rate, step)
        points.append(w.copy())
        if np.abs(w).max() > ESCAPE:
            break
    x, y = np.transpose(points)
    return np.column_stack([x, y, surface.height(x, y)])


def rate_choices(rate: float) -> list[float]:
    """`rate`, and round numbers from a thirtieth of it to thirty times it."""
    leading = 1, 1.2, 1.5, 2, 3, 4, 5, 6, 7, 8, 9
    rounds = (float(f"{digits}e{power}") for power in range(-6, 3) for digits in leading)
    return sorted({rate, *(other for other in rounds if rate / 30 <= other <= rate * 30)})


def escaped(path: Array) -> bool:
    return bool(np.abs(path[-1, :2]).max() > ESCAPE)


BOWL = Surface(
    "Stretched bowl",
    "x²/20 + y²",
    "see who zigzags across the steep direction",
    lambda x, y: x**2 / 20 + y**2,
    lambda x, y: (x / 10, 2 * y),
    x_range=(-10, 10),
    y_range=(-5, 5),
    start=(-7, 2),
    steps=30,
    rates={"sgd": 0.95, "momentum": 0.1, "adagrad": 1.5, "rmsprop": 0.1, "adam": 0.3},
    minima=((0, 0),),
)

SADDLE = Surface(
    "Saddle",
    "x²/4 + (y² − 4)²/16",
    "the middle is all but flat; see who gets off it first",
    lambda x, y: x**2 / 4 + (y**2 - 4) ** 2 / 16,
    lambda x, y: (x / 2, y * (y**2 - 4) / 4),
    x_range=(-4, 4),
    y_range=(-3, 3),
    start=(-3.5, 0.001),
    steps=80,
    rates={"sgd": 0.08, "momentum": 0.04, "adagrad": 0.4, "rmsprop": 0.03, "adam": 0.1},
    minima=((0, -2), (0, 2)),
)

VALLEY = Surface(
    "Curved valley",
    "(1 − x)² + 10(y − x²)²",
    "the valley is easy to find; see who follows it round the bend",
    lambda x, y: (1 - x) ** 2 + 10 * (y - x**2) ** 2,
    lambda x, y: (2 * (x - 1) - 40 * x * (y - x**2), 20 * (y - x**2)),
    x_range=(-2, 2),
    y_range=(-1, 3),
    start=(-1.2, 2.5),
    steps=200,
    rates={"sgd": 0.005, "momentum": 0.003, "adagrad": 0.4, "rmsprop": 0.02, "adam": 0.15},
    minima=((1, 1),),
)

HOLLOWS = Surface(
    "Several minima",
    "(x² + y²)/10 + 2 − cos 2x − cos 2y",
    "see who has the speed to leave the nearest hollow",
    lambda x, y: (x**2 + y**2) / 10 + 2 - np.cos(2 * x) - np.cos(2 * y),
    lambda x, y: (x / 5 + 2 * np.sin(2 * x), y / 5 + 2 * np.sin(2 * y)),
    x_range=(-5, 5),
    y_range=(-5, 5),
    start=(-4.6, 4.4),
    steps=80,
    rates={"sgd": 0.05, "momentum": 0.12, "adagrad": 0.5, "rmsprop": 0.05, "adam": 1.2},
    minima=((0, 0),),
)

SURFACES = {"bowl": BOWL, "saddle": SADDLE, "valley": VALLEY, "hollows": HOLLOWS}
