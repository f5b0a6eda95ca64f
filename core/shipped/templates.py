"""Invented handwriting: the templates of `styles.toml`, drawn by an unsteady hand."""

import tomllib
from functools import cache
from importlib.resources import files

import numpy as np

from core.arrays import Array

Style = list[list[str]]
"""The parts of a digit, each with its alternatives."""

# Catmull-Rom: the weights of four points in a row, for places between the middle two.
_SPLINE = np.vander(np.linspace(0, 1, 6), 4) @ (
    np.array([[-1, 3, -3, 1], [2, -5, 4, -1], [-1, 0, 1, 0], [0, 2, 0, 0]]) / 2
)


@cache
def styles() -> dict[str, dict[str, Style]]:
    """For each digit, its styles by name."""
    return tomllib.loads(files(__package__).joinpath("styles.toml").read_text("utf-8"))


def write_digit(digit: str, rng: np.random.Generator) -> list[Array]:
    """Strokes, each (points, 2). Styles with more alternatives come up more often."""
    options = list(styles()[digit].values())
    shares = np.array([sum(map(len, style)) for style in options])
    return write_style(options[rng.choice(len(options), p=shares / shares.sum())], rng)


def write_style(style: Style, rng: np.random.Generator) -> list[Array]:
    template = " ".join(part[rng.integers(len(part))] for part in style)
    haste = rng.uniform(0.6, 1.5)
    strokes = [_write_stroke(stroke.split(), haste, rng) for stroke in template.split("|")]
    # The writer's habits bend the whole page: proportions, slow waves, then width, slant and tilt.
    waist = rng.normal(50, 6)
    for stroke in strokes:
        stroke[:, 1] += np.interp(stroke[:, 1], (0, 50, 100), (0, waist - 50, 0))
    directions, phases = rng.normal(0, 0.03, (2, 3)), rng.uniform(0, 2 * np.pi, 3)
    sway = rng.normal(0, 3.2 * haste, (3, 2))
    width, slant, tilt = rng.lognormal(0, 0.24), rng.normal(-0.1, 0.19), rng.normal(-0.03, 0.11)
    habit = np.array([[width, tilt], [slant, 1]])
    return [(stroke + np.sin(stroke @ directions + phases) @ sway) @ habit for stroke in strokes]


def _write_stroke(words: list[str], haste: float, rng: np.random.Generator) -> Array:
    points = np.array([word.rstrip("!").split(",") for word in words], float)
    points += rng.normal(0, 1.8 * haste, points.shape) + rng.normal(0, 2.5, 2)
    # A point that is repeated stops the spline there. Hasty writers round their corners off.
    repeats = [2 if word.endswith("!") and rng.random() < 0.75 else 1 for word in words]
    path = smooth(np.repeat(points, repeats, axis=0))
    # The pen often leaves a hook where it lands or lifts.
    before, after = ([end + rng.normal(0, 7, 2)] * (rng.random() < 0.22) for end in path[[0, -1]])
    return np.vstack([*before, path, *after])


def smooth(points: Array) -> Array:
    """A curve through the points (count, dimensions)."""
    rows = np.clip(np.arange(len(points) - 1)[:, None] + np.arange(-1, 3), 0, len(points) - 1)
    curve: Array = (_SPLINE @ points[rows]).reshape(-1, points.shape[1])
    return curve
