"""The small things that the larger pictures are made of: numbers, tints, tiles and outlines."""

import math
from collections.abc import Iterable
from html import escape

import numpy as np

from core.arrays import Array
from core.inside.arithmetic import Box
from playground.charts.tiles import Scale, sheet_uri


def reach(values: Array) -> float:
    """The largest finite magnitude, to scale colours by. Never 0."""
    return float(np.abs(values[np.isfinite(values)]).max(initial=0)) or 1.0


def scale_of(values: Array) -> Scale:
    return "signed" if (values < 0).any() else "positive"


def number(value: float, decimals: int = 3) -> str:
    if value == 0:
        return "0"
    if not math.isfinite(value):
        return "overflow"
    if abs(value) >= 1e4 or (decimals >= 3 and abs(value) < 1e-3):
        text = np.format_float_scientific(value, decimals - 1, trim="-", exp_digits=1)
    else:
        text = f"{value:.{0 if abs(value) >= 100 else decimals}f}"
    return text.replace("-", "−").replace("+", "")


def tint(value: float, limit: float, most: int = 100) -> str:
    """A background of red for positive and blue for negative, over either theme."""
    share = min(abs(value) / limit, 1) if math.isfinite(value) else 0
    colour = "minus" if value < 0 else "plus"
    return f"background:color-mix(in srgb,var(--{colour}) {most * share:.0f}%,var(--wash))"


def tile(
    values: Array, scale: Scale, alt: str, limit: float | None = None, boxes: Iterable[Box] = ()
) -> str:
    """One picture (height, width) that fills its parent's width, with outlines on it."""
    height, width = values.shape
    outlines = "".join(
        f'<i style="top:{box.top / height:.2%};left:{box.left / width:.2%};'
        f'height:{box.height / height:.2%};width:{box.width / width:.2%}"></i>'
        for box in boxes
    )
    uri = sheet_uri(np.where(np.isfinite(values), values, 0)[None], scale, 1, limit)
    picture = f'<img alt="{escape(alt)}" decoding="sync" src="{uri}">'
    return f'<span class="tile">{picture}{outlines}</span>'


def pickable(value: object, title: str, content: str, *, chosen: bool = False) -> str:
    return (
        f'<button data-pick="{value}" title="{escape(title)}" aria-label="{escape(title)}" '
        f'class="{"chosen" if chosen else ""}">{content}</button>'
    )


def captioned(content: str, caption: str, kind: str = "") -> str:
    """HTML over a plain-text caption."""
    return f'<span class="captioned {kind}">{content}<small>{escape(caption)}</small></span>'


def gallery(items: Iterable[str], pixels: int) -> str:
    """Rows of items, each at least so many pixels wide."""
    return f'<div class="specimens" style="--item:{pixels}px">{"".join(items)}</div>'
