"""Connected patches of ink, and how much each looks like handwriting."""

import math
from functools import cached_property

import numpy as np
from scipy import ndimage

from core.arrays import Array
from core.ink.paper import View
from core.ink.trace import Trace

_MOST = 40  # patches that are looked at; a grainy picture has thousands


class Patch:
    def __init__(self, view: View, box: tuple[slice, slice], mask: Array) -> None:
        self.view, self.box, self.mask = view, box, mask
        y, x = np.nonzero(mask)
        padded = np.pad(mask, 1)
        # A line has two sides. Counting a slanted side in steps makes it about 4/π too long.
        steps = np.diff(padded, axis=0).sum() + np.diff(padded, axis=1).sum()
        self.length = float(steps) * np.pi / 8
        points = np.column_stack([x + box[1].start, y + box[0].start]).astype(float)
        self.trace = Trace(points, len(points) / self.length)
        self.frame = max(view.shade.shape)

    @cached_property
    def contrast(self) -> float:
        """How much darker it is than its surroundings. The hole in an 8 is no different at all."""
        view, reach = self.view, int(0.25 * self.trace.size) + 4
        around = tuple(slice(max(side.start - reach, 0), side.stop + reach) for side in self.box)
        # In a tight crop most pixels may be ink, so what lies beyond the edge counts as paper.
        seen = view.shade[around].size / math.prod(side + 2 * reach for side in self.mask.shape)
        paper_share = 0.5 / max(seen, 0.65)
        step = reach // 12 + 1
        paper = np.quantile(view.shade[around][::step, ::step], paper_share)
        grain = np.quantile(view.darkness[around][::step, ::step], 1.05 - paper_share)
        shade = np.quantile(view.shade[self.box][self.mask], 0.2)
        darkness = np.quantile(view.darkness[self.box][self.mask], 0.7)
        return max(float(min(darkness - 2 * grain, 1.5 * (paper - shade))), 0)

    @cached_property
    def crispness(self) -> float:
        """Its contrast, less if its edges are soft as a shadow's."""
        if not self.contrast:
            return 0.0
        rim = self.mask & ~ndimage.minimum_filter(self.mask, 3, mode="constant")
        y, x = np.nonzero(rim)
        slopes = self.view.slope[y + self.box[0].start, x + self.box[1].start]
        sharpness = min(float(np.median(slopes)) * max(0.01 * self.frame, 4) / self.contrast, 1)
        return self.contrast * sharpness**2

    @cached_property
    def contact(self) -> float:
        """The share of its length that lies along the picture's edge."""
        height, width = self.view.shade.shape
        x, y = self.trace.points.T
        on_edge = (x == 0) | (y == 0) | (x == width - 1) | (y == height - 1)
        return float(on_edge.sum() / self.length)

    @cached_property
    def is_frame(self) -> bool:
        """Whether it is a thin box, as on a form. Even a 0 cuts its corners more than that."""
        rows, columns = (side // 10 + 1 for side in self.mask.shape)
        is_thin = self.trace.width < 0.05 * min(self.mask.shape)
        return is_thin and not self.mask[rows:-rows, columns:-columns].any()

    @cached_property
    def likeness(self) -> float:
        """Greater for a line that is dark, crisp, long, slender, upright and near the middle."""
        trace = self.trace
        if not (trace.size and self.crispness):
            return 0.0
        thickness = 2 * ndimage.distance_transform_cdt(np.pad(self.mask, 1)).max()
        return float(
            self.crispness
            * (self.length / self.frame) ** 0.5
            * min(trace.size / thickness / 4, 1) ** 3
            * min(2.5 * trace.height / trace.size, 1) ** 2
            / (1 + (self._off_centre / 0.3) ** 2)
            * self._benefit_of_doubt()
        )

    @cached_property
    def _off_centre(self) -> float:
        return float(
            np.hypot(*(self.trace.points.mean(axis=0) / self.view.shade.shape[::-1] - 0.5))
        )

    def _benefit_of_doubt(self) -> float:
        """Less than 1 for what is usually something else. With no rival, it may still be read."""
        trace, view = self.trace, self.view
        fills_picture = self.contact < 0.6 and (
            (self._off_centre < 0.25 and trace.size > 0.3 * self.frame)
            or (trace.height > 0.8 * len(view.shade) and not trace.is_straight)
        )
        is_dim = not view.inverted and self.contrast < 0.5 * np.median(view.paper[self.box])
        doubts = (
            (view.inverted, 0.6),  # most writing is dark
            (trace.is_straight, 0.6),  # a fold, or the edge of the page
            (self.contact, 0.8 if fills_picture else 0.05),  # the table
            (self.contact and is_dim and trace.width > 0.06 * self.frame, 0.2),  # a shadow
            (self.is_frame, 0.05),
        )
        return math.prod(factor for applies, factor in doubts if applies)


def find_patches(view: View, ink: Array, link: float) -> list[Patch]:
    """The weightiest patches in a mask of ink, with gaps of up to `link` pixels stepped over."""
    labels, count = ndimage.label(ndimage.maximum_filter(ink, int(link) + 1))
    labels *= ink
    weights = np.bincount(labels[ink], view.darkness[ink] ** 2, count + 1)
    boxes = ndimage.find_objects(labels)
    chosen = [label for label in np.argsort(-weights)[:_MOST] if weights[label]]
    return [Patch(view, boxes[label - 1], labels[boxes[label - 1]] == label) for label in chosen]
