"""Tells ink from paper, under any light."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np
from PIL import Image
from scipy import ndimage

from core.arrays import Array
from core.ink.ruling import without_ruling

# Pixels along the longer side, and the widest line in these pixels: ballpoint, felt pen, brush.
_SCALES = ((800, 17), (400, 41), (200, 75))
_FAINTEST = 5.0  # of 255


class View:
    """A picture under one guess at its lines. All maps are (rows, columns).

    `shade` is brightness, `inverted` if need be so that ink is dark. Lines are at most `widest`
    pixels wide. Darkness along the edge is the table, unless the picture is `cropped` to the ink.
    """

    def __init__(self, shade: Array, widest: int, *, inverted: bool, cropped: bool) -> None:
        self.shade, self.widest, self.inverted = shade, widest, inverted
        # A closing paints over all that is narrower than its window, and keeps shadows' edges.
        margin = 0 if cropped else widest
        paper = ndimage.grey_closing(np.pad(shade, margin, "edge"), widest)
        self.paper: Array = paper[margin : margin + len(shade), margin : margin + shade.shape[1]]
        darkness = self.paper - shade
        # The grain is measured on the palest pixels, which are fewer in a crop.
        low, usual = np.percentile(darkness[::3, ::3], (8, 25) if cropped else (10, 40)).tolist()
        self.noise: float = max((6 if cropped else 4) * (usual - low), _FAINTEST)
        self.darkness = without_ruling(np.maximum(darkness - usual, 0), self.noise)

    @cached_property
    def slope(self) -> Array:
        """How fast the shade changes from pixel to pixel."""
        slope: Array = np.hypot(*np.gradient(self.shade))
        return slope

    def ink(self, floor: Array | float = 0) -> Array:
        """Pixels about half as dark as the darkest nearby, so that a fading line is followed."""
        nearby = ndimage.maximum_filter(self.darkness, self.widest // 3 | 1)
        ink: Array = self.darkness > np.maximum(0.45 * nearby, np.maximum(self.noise, floor))
        return ink


def views(picture: Image.Image) -> Iterator[View]:
    """Dark on light and light on dark, for fine, medium and broad lines."""
    grey = _most_telling_grey(picture)
    for side, widest in _SCALES:
        broadest = side == _SCALES[-1][0]
        if broadest or side <= 4 * max(grey.size):
            size = [max(round(length * side / max(grey.size)), 3) for length in grey.size]
            resized = np.asarray(grey.resize(size, Image.Resampling.BILINEAR), np.float32)
            shade = ndimage.gaussian_filter(resized, 0.8)
            yield View(shade, widest, inverted=False, cropped=broadest)
            yield View(255 - shade, widest, inverted=True, cropped=broadest)


def _most_telling_grey(picture: Image.Image) -> Image.Image:
    """The mix of red, green and blue with the most detail, so that yellow on white stands out."""
    colours = np.asarray(picture.reduce(max(picture.size) // 400 + 1), np.float32)
    steps = np.concatenate([np.diff(colours, axis=axis).reshape(-1, 3) for axis in (0, 1)])
    mix = np.linalg.eigh(steps.T @ steps + 1).eigenvectors[:, -1]
    mix /= np.copysign(np.abs(mix).sum(), mix.sum())
    return picture.convert("L", (*mix.tolist(), -255 * float(mix[mix < 0].sum())))
