"""Takes the lines of ruled or squared paper out of a picture."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy import ndimage

from core.arrays import Array

_SLOPES = np.linspace(-0.3, 0.3, 61)
_SAMPLES = 32  # along each line
_SEARCH_SIZE = 400  # lines are looked for at no finer a scale than this
_WIDEST = 0.07  # of the picture: anything broader is no printed line


def without_ruling(darkness: Array, noise: float) -> Array:
    """Darkness (rows, columns), less the thin straight lines that cross the picture."""
    step = -(-max(darkness.shape) // _SEARCH_SIZE)
    # Thickened a little, so that a line on a page that isn't flat still counts as straight.
    coarse = ndimage.maximum_filter(darkness, 2 * step + 1)[::step, ::step]
    lines = _lines(coarse, noise) + _lines(coarse.T, noise).T
    if not lines.any():
        return darkness
    lines = lines.repeat(step, 0).repeat(step, 1)[: len(darkness), : darkness.shape[1]]
    rest = _erase(darkness, lines, noise)
    if _is_cropped_digit(darkness, rest):
        rest = _erase(darkness, lines * (lines < 0.5 * darkness.max()), noise)
    # Where a stroke crosses a line that is as dark as itself, the gap is bridged.
    bridged: Array = np.minimum(darkness, ndimage.grey_closing(rest, 8 * step + 1))
    return bridged


def _erase(darkness: Array, lines: Array, noise: float) -> Array:
    """Ink on a line is darker than the line alone, and stays."""
    return np.where((lines > 0) & (darkness < 1.3 * lines + noise / 2), 0, darkness)


def _lines(darkness: Array, noise: float) -> Array:
    """A map of how dark the lines are that run roughly from left to right."""
    broad = ndimage.grey_opening(darkness, (int(_WIDEST * max(darkness.shape)) + 3, 1))
    middles, slopes, along = _best_lines(darkness - broad)
    faintest, low, usual = (_quantile(along, share) for share in (0.05, 0.35, 0.6))
    # A line on its own must run from edge to edge, or it may be a stroke.
    strength = np.where(faintest > np.maximum(noise / 2, 0.3 * usual), usual, 0)
    strength = np.minimum(strength, 1.5 * low)
    # Lines that have company need only be long, and are as dark as the others.
    family, count = ndimage.label(low > np.maximum(noise / 2, 0.45 * usual))
    if count >= 3:
        typical = np.median(ndimage.maximum(usual, family, range(1, count + 1)))
        if count >= 5 or typical < 0.7 * darkness.max():  # a 3 or a 5 has three bars too
            strength = np.maximum(strength, np.minimum(usual, 1.3 * typical) * (family > 0))

    height, width = darkness.shape
    lines = np.zeros_like(darkness)
    for index in np.argsort(strength)[np.count_nonzero(strength == 0) :]:
        rows = middles[index] + _rise(slopes[index], np.arange(width), width)
        columns = np.flatnonzero((rows >= 0) & (rows < height))
        lines[rows[columns], columns] = strength[index]
    thickened: Array = ndimage.maximum_filter1d(lines, 3, axis=0)
    return thickened


def _best_lines(darkness: Array) -> tuple[Array, Array, Array]:
    """Through each point of the middle column, the line that meets the most darkness.

    Gives the lines' rows there, their slopes, and the darkness along them (lines, samples),
    which is NaN outside the picture.
    """
    height, width = darkness.shape
    margin = int(_SLOPES[-1] * width) + 2
    middles = np.arange(-(margin // 4), height + margin // 4)
    columns = np.linspace(0, width - 1, _SAMPLES).astype(int)
    samples = np.pad(darkness.T[columns], ((0, 0), (margin, margin)), constant_values=np.nan)
    starts = margin + middles[0] + _rise(_SLOPES[:, None], columns, width)
    along = sliding_window_view(samples, len(middles), axis=1)[np.arange(_SAMPLES), starts]
    # The root lets a long faint line outweigh a short dark stroke.
    best = np.nansum(np.sqrt(along), axis=1).argmax(axis=0)
    return middles, _SLOPES[best], along[best, :, np.arange(len(middles))]


def _rise(slope: Array, columns: Array, width: int) -> Array:
    rows: Array = np.rint(slope * (columns - width / 2)).astype(int)
    return rows


def _quantile(along: Array, share: float) -> Array:
    """Of each line, and 0 for one that only clips a corner. Far quicker than `np.nanquantile`."""
    inside = np.isfinite(along).sum(axis=1)
    values = np.sort(along, axis=1)[np.arange(len(along)), (share * inside).astype(int)]
    return np.where(inside > _SAMPLES // 3, values, 0)


def _is_cropped_digit(darkness: Array, rest: Array) -> bool:
    """A digit's own bar or stem may span the picture, but then the rest reaches the edge too."""
    dark = darkness > 0.6 * darkness.max()
    if not (dark & (rest == 0)).any():
        return False
    pieces, count = ndimage.label(rest > 0.3 * darkness.max())
    if not count:
        return True
    y, x = np.nonzero(pieces == np.bincount(pieces.ravel())[1:].argmax() + 1)
    height, width = pieces.shape
    clearance = min(y.min(), x.min(), height - 1 - y.max(), width - 1 - x.max())
    return bool(clearance < 0.04 * max(height, width) and np.ptp(y) > 0.1 * height)
