"""Finds the writing in a picture."""

import numpy as np
from PIL import Image
from scipy import ndimage

from core.arrays import Array
from core.ink.decoding import decode
from core.ink.trace import Trace


def trace_picture(content: bytes) -> tuple[list[Trace], Array]:
    """The connected pieces of ink, and a map (height, width) of where they are."""
    picture = decode(content).convert("L")
    scale = 400 / max(picture.size)
    size = (round(picture.width * scale) or 1, round(picture.height * scale) or 1)
    grey = np.asarray(picture.resize(size, Image.Resampling.BICUBIC), np.float32)
    if grey.mean() > np.median(grey):
        grey = 255 - grey
    darkness = ndimage.grey_closing(grey, 81) - grey
    ink = darkness > max(0.45 * darkness.max(), 10)
    labels, _ = ndimage.label(ink, np.ones((3, 3)))
    width = 2 * ink.sum() / max((ink & ~ndimage.binary_erosion(ink)).sum(), 1)
    places = ndimage.value_indices(labels, ignore_value=0).values()
    return [Trace(np.column_stack([x, y]).astype(float), width) for y, x in places], ink
