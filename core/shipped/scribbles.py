"""Ink that is no digit. Trained on it with labels drawn by lot, a network learns to be unsure."""

import numpy as np

from core.arrays import Array
from core.shipped.templates import smooth


def scribble(rng: np.random.Generator) -> list[Array]:
    """Strokes, each (points, 2)."""
    kinds = (_tangle, _tangle, _zigzag, _zigzag, _coil, _spiral, _wander, _dash, _cross)
    paths = kinds[rng.integers(len(kinds))](rng)
    return [np.column_stack([path.real, path.imag]) for path in paths]


# Each kind gives its paths as complex numbers, x + iy, which a product turns.
def _any_angle(rng: np.random.Generator) -> complex:
    return complex(np.exp(2j * np.pi * rng.random()))


def _maybe_rounded(path: Array, rng: np.random.Generator) -> Array:
    return smooth(path[:, None]).ravel() if rng.random() < 0.5 else path


def _tangle(rng: np.random.Generator) -> list[Array]:
    count = rng.integers(1, 5)
    corners = rng.random((count, rng.integers(8, 24) // count + 1, 2)) @ (1, 1j)
    return [_maybe_rounded(path, rng) for path in corners]


def _zigzag(rng: np.random.Generator) -> list[Array]:
    count = rng.integers(7, 20)
    path = np.linspace(0, rng.uniform(0.6, 2.5), count) + 1j * (np.arange(count) % 2)
    path += rng.normal(0, rng.uniform(0, 0.1), (count, 2)) @ (1, 1j)
    return [_maybe_rounded(path, rng) * (_any_angle(rng) if rng.random() < 0.6 else 1)]


def _coil(rng: np.random.Generator) -> list[Array]:
    along = np.linspace(0, 1, 120)
    loops = np.exp(2j * np.pi * rng.uniform(3.5, 8) * along)
    return [(loops + rng.uniform(1.2, 6) * along) * _any_angle(rng)]


def _spiral(rng: np.random.Generator) -> list[Array]:
    along = np.linspace(0, 1, 120)
    turns = rng.uniform(2.5, 7) * rng.choice((-1, 1))
    return [(along + rng.uniform(0, 0.3)) * np.exp(2j * np.pi * turns * along) * _any_angle(rng)]


def _wander(rng: np.random.Generator) -> list[Array]:
    heading = rng.normal(0, rng.uniform(1.2, 2.5), rng.integers(35, 100)).cumsum()
    return [np.exp(1j * heading).cumsum()]


def _dash(rng: np.random.Generator) -> list[Array]:
    return [_maybe_rounded(np.linspace(0, 1, 4) + 1j * rng.normal(0, 0.05, 4), rng)]


def _cross(rng: np.random.Generator) -> list[Array]:
    ends = np.array([[-1 - 1j, 1 + 1j], [-1 + 1j, 1 - 1j]])
    return list(ends + rng.normal(0, 0.12, (2, 2, 2)) @ (1, 1j))
