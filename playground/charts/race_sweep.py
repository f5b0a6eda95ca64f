"""Each entrant's result against its learning rate."""

from collections.abc import Sequence

from core.race.race import as_value
from core.race.standings import Cell
from core.race.sweep import Response, Sweep
from playground.charts.race import entrant_styles, result_axis
from playground.charts.style import Figure, Trace, axis, figure, label


def sweep_chart(sweep: Sweep, responses: Sequence[Response]) -> Figure:
    """A star marks the best rate. Crosses, in a lane above the rest, mark rates that diverged."""
    measure, styles = sweep.race.measure, entrant_styles(sweep.race)
    traces: list[Trace] = []
    for lane, (found, style) in enumerate(zip(responses, styles, strict=True)):
        name, rates = label(found.name), list(found.scores)
        marker = {
            "symbol": ["star" if rate == found.best else "circle" for rate in rates],
            "size": [20 if rate == found.best else 8 for rate in rates],
            "opacity": 1,
        }
        line = {"mode": "lines+markers", "line": style | {"width": 2.5}, "marker": marker}
        own = {"name": name, "legendgroup": name}
        traces.append({"x": rates, "y": list(found.scores.values()), **line, **own})
        if found.diverged:
            crosses = {"x": found.diverged, "y": [lane] * len(found.diverged), "yaxis": "y2"}
            crosses |= {"marker": {"symbol": "x", "size": 10, "color": style["color"]}}
            hover = {"hovertemplate": f"{name} diverged at %{{x}}<extra></extra>"}
            traces.append(crosses | own | hover | {"mode": "markers", "showlegend": False})

    scores = [score for found in responses for score in found.scores.values() if score > 0]
    y_axis = result_axis(measure, max(scores, default=1) / min(scores, default=1))
    has_lane = any(found.diverged for found in responses)
    lanes = {"domain": [0.86, 1], "range": [-1, len(responses)]}
    lanes |= {"tickvals": [(len(responses) - 1) / 2], "ticktext": ["diverged"]}
    return figure(
        traces,
        xaxis=axis("Learning rate", type="log", dtick=1, tickformat="~g", hoverformat="~g"),
        yaxis=y_axis | axis(f"Final {measure.title.lower()}", domain=[0, 0.85 if has_lane else 1]),
        yaxis2=lanes | {"showgrid": False, "zeroline": False, "fixedrange": True},
        hovermode="closest",
    )


def best_rates(sweep: Sweep, responses: Sequence[Response]) -> list[list[Cell]]:
    measure = sweep.race.measure
    rows = [[Cell("Entrant"), Cell("Best rate"), Cell(measure.title)]]
    for found in responses:
        if found.best is None:
            cells = [Cell("–", "all diverged" * bool(found.diverged)), Cell("–")]
        else:
            edge = "at the end of the range" * found.at_edge
            cells = [Cell(as_value(found.best), edge), Cell(measure.text(found.scores[found.best]))]
        rows.append([Cell(found.name), *cells])
    return rows
