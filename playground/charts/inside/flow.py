"""The whole network as one picture: a column for each layer, and wires between the columns."""

from collections.abc import Sequence
from dataclasses import dataclass
from html import escape

import numpy as np

from core.architecture import Architecture, shape_text
from core.arrays import Array, Indices
from core.inside.blocks import Block, blocks
from core.inside.flow import Flow
from core.largest import largest
from core.layers import Weighted
from playground.charts.answer import MOST_BARS
from playground.charts.inside.marks import number, pickable, reach, scale_of, tile, tint

MAPS = 8
"""How many of a layer's maps are shown at a time."""

UNITS = 100
WIRES = 48
ROOM = 12
"""How many layers fit side by side."""


@dataclass(frozen=True, eq=False)
class _Column:
    first: int
    depth: int
    """It stands for `layers[first:depth]`, and shows the last one's output."""
    shown: Indices


def most_maps(architecture: Architecture) -> int:
    return max(shape[1] for shape in architecture.shapes if len(shape) == 3)


def most_units(architecture: Architecture) -> int:
    return max(shape[0] for shape in architecture.shapes if len(shape) == 1)


def flow_picture(
    flow: Flow,
    probabilities: Array,
    class_names: Sequence[str],
    *,
    first_map: int = 0,
    folded: bool = False,
) -> str:
    """`folded` lets layers that keep their shape share a column. Picks are "block:unit"."""
    architecture = flow.network.architecture
    classes = largest(probabilities, MOST_BARS)
    previous = _Column(0, 0, np.arange(1))
    digit = f'<div class="nodes">{tile(flow.outputs[0][0], "ink", "The input", 1)}</div>'
    parts = [_column("Input", "pixels", shape_text(architecture.shapes[0]), digit, "input")]

    for place, block in enumerate(blocks(architecture)):
        for first, depth in _spans(architecture, block, folded):
            is_last = depth == len(architecture.layers)
            shown = classes if is_last else _shown(flow.outputs[block.stop], first_map)
            shown = shown[shown < len(flow.outputs[depth])]
            column = _Column(first, depth, shown)
            parts.append(_wires(flow, previous, column, place))
            parts.append(_layer(flow, block, place, column, is_last))
            previous = column

    rows = [
        f'<div class="{"best" if index == probabilities.argmax() else ""}">'
        f"<b>{escape(class_names[index])}</b>"
        f'<span><i style="--share:{probabilities[index]:.1%}"></i></span>'
        f"<small>{probabilities[index]:.0%}</small></div>"
        for index in classes
    ]
    bars = f'<div class="nodes">{"".join(rows)}</div>'
    parts.append(_column("Answer", "Softmax", str(len(probabilities)), bars, "chances"))
    return f'<div class="flow">{"".join(parts)}</div>'


def _spans(architecture: Architecture, block: Block, folded: bool) -> list[tuple[int, int]]:
    shapes = architecture.shapes
    firsts = [
        index
        for index in range(block.first, block.stop)
        if not folded or index == block.first or shapes[index] != shapes[index + 1]
    ]
    return list(zip(firsts, [*firsts[1:], block.stop], strict=True))


def _shown(output: Array, first_map: int) -> Indices:
    """A page of the maps, or all the units. Of too many units, the most active."""
    if output.ndim == 1:
        return largest(np.abs(output), UNITS)
    return np.arange(len(output))[max(0, min(first_map, len(output) - MAPS)) :][:MAPS]


def _layer(flow: Flow, block: Block, place: int, column: _Column, is_last: bool) -> str:
    output, nodes = flow.outputs[column.depth], []
    limit, scale = reach(output[column.shown]), scale_of(output)
    for unit in column.shown:
        if output.ndim == 3:
            title = f"{block.name}, map {unit + 1}"
            content = tile(output[unit], scale, "", limit)
        else:
            title = f"{block.name}, unit {unit + 1}: {number(output[unit])}"
            text = number(output[unit], 1) if is_last else ""
            content = f'<i style="{tint(output[unit], limit, 60 if is_last else 100)}">{text}</i>'
        nodes.append(pickable(f"{place}:{unit}", title, content))

    titles = [layer.title for layer in flow.network.layers[column.first : column.depth]]
    lines = titles if len(titles) > 1 else titles[0].split()  # or neighbours' would overlap
    return _column(
        block.name if column.first == block.first else "",
        "<br>".join(map(escape, lines)),
        shape_text(flow.network.architecture.shapes[column.depth]),
        f'<div class="nodes">{"".join(nodes)}</div>',
        "scores" if is_last else "maps" if output.ndim == 3 else "units",
    )


def _column(name: str, layers: str, shape: str, nodes: str, kind: str) -> str:
    caption = f"<footer>{layers}<small>{shape}</small></footer>"
    return f'<div class="column {kind}"><header>{escape(name)}</header>{nodes}{caption}</div>'


def _wires(flow: Flow, source: _Column, target: _Column, place: int) -> str:
    """The largest contributions, or else plain lines from each map to what it became."""
    starts, ends = ((np.arange(len(c.shown)) + 0.5) / len(c.shown) for c in (source, target))
    paths = []
    if (added := flow.contributions(target.first)) is not None:
        added = np.nan_to_num(added[np.ix_(target.shown, source.shown)], posinf=0, neginf=0)
        strengths = np.abs(added) / reach(added)
        strongest = np.argsort(strengths, axis=None)[-WIRES:]
        for end, start in zip(*np.unravel_index(strongest, added.shape), strict=True):
            if strength := strengths[end, start]:
                sign = "minus" if added[end, start] < 0 else "plus"
                paths.append(
                    f'<path class="{sign}" data-to="{place}:{target.shown[end]}" '
                    f'style="--strength:{strength:.2f}" d="{_curve(starts[start], ends[end])}"/>'
                )
    elif np.array_equal(source.shown, target.shown) and flow.outputs[target.depth].ndim == 3:
        paths = [f'<path d="{_curve(end, end)}"/>' for end in ends]
    wide = isinstance(flow.network.layers[target.first], Weighted)
    return (
        f'<div class="wires {"wide" if wide else ""}">'
        f'<svg viewBox="0 0 1 1" preserveAspectRatio="none"><g>{"".join(paths)}</g></svg></div>'
    )


def _curve(start: float, end: float) -> str:
    return f"M0 {start:.3f}C.5 {start:.3f} .5 {end:.3f} 1 {end:.3f}"
