"""One map, large enough to point at a cell."""

from collections.abc import Iterable

import numpy as np

from core.arrays import Array
from core.inside.arithmetic import Box
from playground.charts.inside.marks import reach
from playground.charts.style import ORANGE, Figure, axis, figure
from playground.charts.tiles import COLOURS, Scale


def map_chart(values: Array, scale: Scale, boxes: Iterable[Box] = (), pad: int = 0) -> Figure:
    """Rows and columns count from 1. `pad` leaves room for a box that covers padding."""
    limit, (height, width) = reach(values), values.shape
    cells = {
        "type": "heatmap",
        "z": values,
        "x0": 1,
        "y0": 1,
        "colorscale": COLOURS[scale],
        "zmin": -limit if scale == "signed" else 0,
        "zmax": limit,
        "showscale": False,
        "hovertemplate": "row %{y}, column %{x}: %{z:.3~f}<extra></extra>",
    }
    ruler = {"fixedrange": True, "showgrid": False, "zeroline": False, "constrain": "domain"}
    ruler |= {"tickfont": {"size": 12}, "automargin": False}
    outlines = [
        {
            "type": "rect",
            "x0": box.left + 0.5,
            "x1": box.left + box.width + 0.5,
            "y0": box.top + 0.5,
            "y1": box.top + box.height + 0.5,
            "line": line,
        }
        for box in boxes
        for line in ({"color": "#11141c", "width": 4.5}, {"color": ORANGE, "width": 2.5})
    ]
    across, down = [0.5 - pad, width + pad + 0.5], [height + pad + 0.5, 0.5 - pad]
    chart = figure(
        [cells],
        xaxis=axis("Column", range=across, tickvals=[1, width], constraintoward="left", **ruler),
        yaxis=axis("Row", range=down, tickvals=[1, height], scaleanchor="x", **ruler),
        shapes=outlines,
        margin={"l": 30, "r": 4, "t": 8, "b": 26},
    )
    for name in "xaxis", "yaxis":  # between the two ticks, to leave the room to the map
        chart["layout"][name]["title"] |= {"font": {"size": 13}, "standoff": 0}
    return chart


def evidence_chart(values: Array, image: Array) -> Figure:
    """A signed value for each pixel, under the outline of the digit."""
    chart = map_chart(values, "signed")
    chart["data"][0] |= {"showscale": True, "colorbar": {"thickness": 10, "outlinewidth": 0}}
    if np.ptp(image):
        level = float(image.max()) / 2
        chart["data"].append(
            {
                "type": "contour",
                "z": image,
                "x0": 1,
                "y0": 1,
                "contours": {"coloring": "none", "start": level, "end": level, "size": 1},
                "line": {"color": "#11141c", "width": 1.5},
                "showlegend": False,
                "hoverinfo": "skip",
            }
        )
    return chart
