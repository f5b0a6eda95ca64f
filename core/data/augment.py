"""Augmentation: every time a picture is used, it is turned, stretched, bent and re-inked anew."""

import numpy as np

from core.arrays import SIDE, Array

# The most that strength 1 does. Small changes are likelier than large ones.
TURN = np.radians(25)
SLANT = 0.4
STRETCH = 0.3
SHIFT = 4.0  # pixels
BEND = 1.5  # pixels, for each wave
WEIGHT = 0.45  # of the grey edge of a line, turned into ink or into paper

_Y, _X = np.mgrid[:SIDE, :SIDE].reshape(2, -1) - (SIDE - 1) / 2
_WAVES = [
    wave(2 * np.pi / SIDE * along)
    for wave in (np.sin, np.cos)
    for along in (_X, _Y, _X + _Y, _X - _Y)
]
_BASIS = np.array([_X, _Y, np.ones_like(_X), *_WAVES], np.float32)


def augment(images: Array, strength: float, rng: np.random.Generator) -> Array:
    """New variants of images (batch, 28, 28) in 0–1, for a strength in (0, 1].

    The pixel at p is read from A·p + shift + Σ bendₖ·waveₖ(p). That is linear in
    (x, y, 1, waves), so one matrix product places every pixel of the batch.
    """
    count = len(images)

    def vary(limit: float, *shape: int) -> Array:
        return strength * limit * rng.triangular(-1, 0, 1, (*shape, count))

    turn, slant = vary(TURN), vary(SLANT)
    cos, sin = np.cos(turn), np.sin(turn)
    wide, tall = np.exp(vary(STRETCH, 2))
    to_x = [wide * cos, wide * (slant - sin), vary(SHIFT), *vary(BEND / 2, len(_WAVES))]
    to_y = [tall * sin, tall * cos, vary(SHIFT), *vary(BEND / 2, len(_WAVES))]
    x, y = np.array([to_x, to_y], np.float32).transpose(0, 2, 1) @ _BASIS
    moved = _sample(images, x, y)

    weight = vary(WEIGHT).astype(np.float32)[:, None]
    moved -= np.maximum(-weight, 0)
    moved *= 1 / (1 - np.abs(weight))
    return np.clip(moved, 0, 1, out=moved).reshape(images.shape)


def _sample(images: Array, x: Array, y: Array) -> Array:
    """Bilinear interpolation at x and y (batch, pixels) from the centre, with paper outside."""
    side = SIDE + 3
    padded = np.zeros((len(images), side, side), np.float32)
    padded[:, 1 : SIDE + 1, 1 : SIDE + 1] = images
    x, y = (np.clip(along + (SIDE + 1) / 2, 0, SIDE + 1) for along in (x, y))
    left, top = np.floor(x), np.floor(y)
    x -= left
    y -= top
    corner = (top * side + left).astype(np.intp)
    corner += np.arange(len(images))[:, None] * side**2
    a, b, c, d = (padded.ravel()[step:].take(corner) for step in (0, 1, side, side + 1))
    a += (b - a) * x
    c += (d - c) * x
    blended: Array = a + (c - a) * y
    return blended
