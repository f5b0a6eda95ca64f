"""Paths over a surface, on its contours and in 3-D. `widgets/player.py` sets them moving."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from core.arrays import Array
from core.optimizers import Optimizer
from core.race.loss_slice import LossSlice
from core.race.surfaces import Surface, escaped
from playground.charts.style import GREY, Figure, Trace, axis, faded, figure, label, optimizer_style

Grid = tuple[Array, Array, Array]
"""x (columns,), y (rows,) and heights (rows, columns)."""

# See-through, so that the ground suits both themes and leaves the colours to the paths.
_GROUND = [[0, faded(GREY, 0.0)], [1, faded(GREY, 0.4)]]
_SOLID_GROUND = [[0, "#f4f6f9"], [1, "#98a1ad"]]


class Path(NamedTuple):
    name: str
    style: dict[str, Any]
    points: Array
    """Rows of (x, y, height)."""
    steps: Sequence[int] = ()
    """The step of each row, unless they are 0, 1, 2, …"""


def optimizer_path(optimizer: str, points: Array) -> Path:
    """`points` come from `descend`."""
    rule = Optimizer.parse(optimizer)
    return Path(rule.title, optimizer_style(rule.name), points)


def ending(path: Path) -> str:
    """HTML that says how a path ended."""
    steps, height = len(path.points) - 1, path.points[-1, 2]
    text = f"ends at loss <b>{height:,.4f}</b>"
    if escaped(path.points):
        text = f"<b>diverged</b> at step {steps:,}"
    return f'<div class="ending" style="--own:{path.style["color"]}">{text}</div>'


def surface_contours(surface: Surface, paths: Sequence[Path]) -> Figure:
    chart = contours(surface.grid(101), paths, "Weight x", "Weight y")
    x, y = zip(*surface.minima, strict=True)
    star = {"symbol": "star-open", "size": 15, "color": GREY, "line": {"width": 2}}
    lowest = {"x": x, "y": y, "mode": "markers", "marker": star, "hoverinfo": "skip"}
    chart["data"].insert(1, lowest | {"name": "Lowest point"})
    return chart


def slice_contours(
    view: LossSlice, names: Sequence[str], styles: Sequence[dict[str, Any]]
) -> Figure:
    paths = [
        Path(f"{name} ({track.share:.0%} in view)", style, track.points, track.steps)
        for name, style, track in zip(names, styles, view.tracks, strict=True)
    ]
    titles = "Main direction of movement", "Second direction"
    return contours((view.x, view.y, view.losses), paths, *titles)


def contours(grid: Grid, paths: Sequence[Path], x_title: str, y_title: str) -> Figure:
    x, y, heights = grid
    ground = {
        "type": "contour",
        "x": x,
        "y": y,
        "z": _lifted(heights),
        "customdata": heights,
        "colorscale": _GROUND,
        "showscale": False,
        "ncontours": 18,
        "contours": {"coloring": "heatmap"},
        "line": {"color": faded(GREY, 0.6), "width": 0.8},
        "hovertemplate": "loss %{customdata:.3~g} at (%{x:.3~g}, %{y:.3~g})<extra></extra>",
    }
    traces = [ground]
    for path in paths:
        px, py, _ = path.points.T
        traces += _moving(path, {"x": px, "y": py}, width=2.5, dot=5, head=13)
    plain = {"showgrid": False, "zeroline": False}
    return figure(
        traces,
        xaxis=axis(x_title, range=[float(x[0]), float(x[-1])], **plain),
        yaxis=axis(y_title, range=[float(y[0]), float(y[-1])], **plain),
        hovermode="closest",
        hoverdistance=4,
    )


def relief(surface: Surface, paths: Sequence[Path]) -> Figure:
    x, y, heights = surface.grid(45)
    top = float(heights.max())
    ground = {
        "type": "surface",
        "x": x,
        "y": y,
        "z": heights,
        "surfacecolor": _lifted(heights),
        "colorscale": _SOLID_GROUND,
        "showscale": False,
        "lighting": {"ambient": 0.75, "diffuse": 0.45, "specular": 0},
        "hoverinfo": "skip",
        "contours": {
            "x": {"highlight": False},
            "y": {"highlight": False},
            "z": {"highlight": False, "show": True, "color": GREY},
        },
    }
    traces = [ground]
    for path in paths:
        px, py, pz = path.points.T
        place = {"x": px, "y": py, "z": pz + 0.025 * top}  # just clear of the ground
        solid = path._replace(style={"color": path.style["color"]})  # dashes fall apart in 3-D
        moving = _moving(solid, place, width=5, dot=2, head=6)
        traces += [trace | {"type": "scatter3d", "showlegend": False} for trace in moving]
    scene = {
        "xaxis": axis("Weight x", range=surface.x_range, nticks=5),
        "yaxis": axis("Weight y", range=surface.y_range, nticks=5),
        "zaxis": axis("Loss", range=[0, top], nticks=4),
        "aspectratio": {"x": 1.5, "y": 1.2, "z": 0.55},
        "camera": {"eye": {"x": 0.6, "y": -1.55, "z": 1.7}, "center": {"z": -0.3}},
        "dragmode": "turntable",
    }
    return figure(traces, scene=scene, margin=dict.fromkeys("lrtb", 0), font={"size": 12})


def _lifted(heights: Array) -> Array:
    """A logarithm of the height above the floor, so that low ground has contours too."""
    floor = np.nanmin(heights)
    lifted: Array = np.log(heights - floor + 0.03 * (np.nanmedian(heights) - floor) + 1e-9)
    return lifted


def _moving(path: Path, place: dict[str, Array], width: float, dot: int, head: int) -> list[Trace]:
    """A trail and its head. `meta` holds the whole path, for the player to cut short."""
    name, colour = label(path.name), path.style["color"]
    steps = list(path.steps or range(len(path.points)))
    whole = {side: values.round(5).tolist() for side, values in place.items()}
    trail = {
        **whole,
        "name": name,
        "legendgroup": name,
        "mode": "lines+markers",
        "line": path.style | {"width": width},
        "marker": {"size": dot, "color": colour},
        "text": [
            f"step {s:,}: loss {h:.3g}" for s, h in zip(steps, path.points[:, 2], strict=True)
        ],
        "hovertemplate": f"{name}, %{{text}}<extra></extra>",
        "meta": {"path": whole, "steps": steps},
    }
    tip = {
        **{side: values[-1:] for side, values in whole.items()},
        "legendgroup": name,
        "showlegend": False,
        "mode": "markers",
        "marker": {"size": head, "color": colour, "line": {"color": "white", "width": 1.5}},
        "hoverinfo": "skip",
    }
    return [trail, tip]
