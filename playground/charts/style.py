"""How charts look. A figure is a plain dict for plotly.js, and may hold NumPy arrays.

Building plotly's own figure objects would cost more than all the rest of a frame. Fonts, grids and
backgrounds come from the page's theme, in `static/chart.js`.
"""

import base64
import json
from collections.abc import Sequence
from html import escape
from typing import Any

import numpy as np

from core.optimizers import Optimizer

Figure = dict[str, Any]
Trace = dict[str, Any]

# After Okabe and Ito's palette for colour-blind readers, and legible on both themes.
BLUE, ORANGE, GREEN, PINK = "#1f82c8", "#e08a00", "#009e73", "#cc79a7"
RED, SKY, VIOLET, OLIVE, GREY = "#d5500a", "#56b4e9", "#8763d6", "#a5a51e", "#8b929c"
BROWN = "#a0714f"
PALETTE = (BLUE, ORANGE, GREEN, PINK, VIOLET, RED, SKY, OLIVE, BROWN, GREY)
DASHES = ("solid", "dash", "dot", "dashdot", "longdash")
TRAINING, VALIDATION = BLUE, ORANGE

DIVERGING = [[0, "#1560a8"], [0.5, "#f4f4f2"], [1, "#c9410a"]]
"""For signed values: negative, zero, positive."""
SEQUENTIAL = [[0, "#11141c"], [0.35, "#27508f"], [0.7, "#36b0a0"], [1, "#fdf0a8"]]


def line_style(index: int) -> dict[str, Any]:
    """A colour and a dash pattern, so that lines differ without colour too."""
    return {"color": PALETTE[index % len(PALETTE)], "dash": DASHES[index % len(DASHES)]}


def optimizer_style(name: str) -> dict[str, Any]:
    """An optimizer looks the same on every page."""
    classics = ["sgd", "momentum", "adam", "adagrad"]  # they race most, and get the clearest styles
    return line_style(list(dict.fromkeys([*classics, *Optimizer.kinds(unlisted=True)])).index(name))


def faded(colour: str, opacity: float) -> str:
    return f"rgba({', '.join(map(str, bytes.fromhex(colour[1:])))}, {opacity})"


def label(text: str) -> str:
    """Users' text, safe from plotly's HTML tags and its %{…} templates."""
    return escape(text, quote=False).replace("%{", "%&#123;")


def axis(title: str, **options: Any) -> dict[str, Any]:
    return {"title": {"text": title}, **options}


def figure(traces: Sequence[Trace], **layout: Any) -> Figure:
    return {"data": list(traces), "layout": layout}


def to_json(chart: Figure) -> str:
    """Arrays of numbers travel as base64, which is quicker and lets NaN mark a gap."""

    def encode(value: np.ndarray | np.generic) -> Any:
        if value.ndim not in (1, 2) or value.dtype.kind not in "iuf" or not value.size:
            return value.tolist()
        content = base64.b64encode(np.asarray(value, "<f4").tobytes()).decode()
        return {"dtype": "f4", "bdata": content, "shape": ",".join(map(str, value.shape))}

    return json.dumps(chart, default=encode, allow_nan=False, separators=(",", ":"))
