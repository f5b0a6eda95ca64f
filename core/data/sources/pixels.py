"""From the numbers in a file to pixels: 0 for paper, 255 for full ink."""

import math
from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from core.arrays import Array, Pixels
from core.data.sources import limits
from core.errors import InputError

_SLACK = 1e-3  # of the range: resampling and rounding overshoot a little
_BLOCK = 4096  # pictures converted at a time, to keep the float copies small


def square_side(pixel_count: int) -> int | None:
    side = math.isqrt(max(pixel_count, 0))
    is_usable = side * side == pixel_count and limits.MIN_SIDE <= side <= limits.MAX_SIDE
    return side if is_usable else None


def compact(values: Array) -> Array:
    """As bytes, in a quarter of the memory, where that loses nothing."""
    with np.errstate(invalid="ignore"):
        as_bytes = values.astype(np.uint8)
    return as_bytes if (as_bytes == values).all() else values


def as_pixels(values: Array, locate: Callable[[int], str]) -> Pixels:
    """(count, side, side) numbers in any usual range. `locate(i)` says where picture i is."""
    lowest, highest = values.min(axis=(1, 2)).astype(float), values.max(axis=(1, 2)).astype(float)
    paper, ink = _usual_range(lowest, highest)
    slack = _SLACK * (ink - paper)
    low_enough = highest <= ink + slack
    if not (fits := low_enough & (lowest >= paper - slack)).all():
        first = int(fits.argmin())
        value = (lowest if low_enough[first] else highest)[first]
        raise InputError(f"{locate(first)}: a pixel is {value:g}, outside {paper} to {ink}.")

    if values.dtype == np.uint8 and ink == 255:
        pixels = values
    else:
        pixels = np.empty(values.shape, np.uint8)
        for start in range(0, len(values), _BLOCK):
            block = values[start : start + _BLOCK].astype(np.float32)
            pixels[start : start + _BLOCK] = np.rint((block - paper) * (255 / (ink - paper)))
    sample = pixels[:: len(pixels) // 1000 + 1]
    return ~pixels if has_light_paper(sample).mean() > 0.5 else pixels


def has_light_paper(images: Pixels) -> NDArray[np.bool_]:
    """For each picture, whether its edge is light and the whole is darker."""
    edge = np.hstack([images[:, 0], images[:, -1], images[:, :, 0], images[:, :, -1]])
    darkest, paper = np.percentile(edge, [25, 50], axis=1)
    is_light: NDArray[np.bool_] = (darkest > 140) & (images.mean(axis=(1, 2)) < paper)
    return is_light


def _usual_range(lowest: Array, highest: Array) -> tuple[int, int]:
    """Judged by the typical picture, so that one stray number is reported and dims nothing."""
    peaks = highest[highest > 0]
    peak = np.median(peaks) if len(peaks) else 0
    if peak <= 1 + _SLACK:
        return (-1, 1) if np.median(lowest) < -0.5 else (0, 1)
    return (0, 16) if peak <= 16 else (0, 255)
