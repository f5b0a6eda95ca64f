"""The lessons' tables and pictures."""

from collections.abc import Iterable, Sequence
from html import escape

from core.architecture import layer_title
from core.arrays import Array
from core.inside.health import LayerHealth
from core.layers import Layer
from playground.charts.tiles import sheet

MAP_PIXELS = 2.5
"""On the screen, for each value of a feature map."""


def table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    def row(cells: Sequence[str], tag: str) -> str:
        return "<tr>" + "".join(f"<{tag}>{escape(cell)}</{tag}>" for cell in cells) + "</tr>"

    body = "".join(row(cells, "td") for cells in rows)
    return f'<table class="lesson-table">{row(header, "th")}{body}</table>'


def signal_table(layers: Sequence[Layer], health: Sequence[LayerHealth]) -> str:
    rows = [
        (
            layer_title(layer),
            f"{entry.activation_std:,.{0 if entry.activation_std > 100 else 3}f}"
            + (f", {entry.saturated:.0%} saturated" if (entry.saturated or 0) > 0.1 else ""),
            "" if entry.gradient_size is None else f"{entry.gradient_size:.1e}",
        )
        for layer, entry in zip(layers, health, strict=True)
    ]
    return table(("Layer", "Std of output", "Gradient"), rows)


def maps_to_scale(rows: Iterable[tuple[str, str, Array]]) -> str:
    """Each row is a name, the formula of its maps' side, and the maps (count, side, side)."""
    cells = [
        f"<span><b>{escape(name)}</b><br>{escape(formula)}</span>"
        + sheet(maps, "positive", name, tile_pixels=round(MAP_PIXELS * (maps.shape[-1] + 1)))
        for name, formula, maps in rows
    ]
    return f'<div class="lesson-maps">{"".join(cells)}</div>'


def walk_diagram(stops: Iterable[tuple[str, bool]]) -> str:
    """Titles from the loss backwards, and whether backprop agrees with nudging there."""
    boxes, broken = [], False
    for title, agrees in stops:
        kind, word = ("right", "agrees") if agrees else ("after", "wrong too")
        if not agrees and not broken:
            kind, word, broken = "wrong", "goes wrong", True
        boxes.append(f'<div class="{kind}"><b>{escape(title)}</b><small>{word}</small></div>')
    return f'<div class="stack lesson-walk">{"".join(boxes)}</div>'


def verdict(text: str, doubt: str = "") -> str:
    """`doubt` says why it may no longer hold."""
    kind, above = ("stale", f"<b>{escape(doubt)}</b>") if doubt else ("", "")
    return f'<div class="lesson-verdict {kind}" role="status">{above}{escape(text)}</div>'


def progress(share: float, text: str) -> str:
    """Stands where the verdict will."""
    bar = f'<progress value="{share:.3f}" aria-label="Progress"></progress>'
    return f'<div class="lesson-verdict waiting">{escape(text)}{bar}</div>'
