"""One cell's arithmetic, written out in its real numbers."""

from html import escape

import numpy as np

from core.arrays import Array, Shape
from core.inside.arithmetic import Arithmetic, Box, Change, Pooling, WeightedSum
from core.inside.windows import MatrixProduct
from core.layers import Dropout
from playground.charts.inside.marks import captioned, number, reach, tile, tint

LARGEST_GRID = 7
"""Larger kernels are shown as pictures, with their largest terms written out."""

TERMS = 6


def worked_example(arithmetic: Arithmetic, channel: int) -> str:
    """The products for one input map, and then the number's way to the end of the block."""
    products, steps = "", []
    if weighted := arithmetic.weighted_sum:
        products = _products(weighted, channel)
        steps.append(_total(weighted, channel))
    for step in arithmetic.steps:
        steps.append(_change(step) if isinstance(step, Change) else _pooling(step))
    if pool := arithmetic.left_out_by:
        steps.append(_step(pool.title, "<span>No window holds this cell.</span>"))
    return f'<div class="working">{products}<div class="steps">{"".join(steps)}</div></div>'


def matrix_picture(product: MatrixProduct, unit: int, position: int) -> str:
    """The three matrices, with the row and the column that make one cell outlined."""
    filters, length = product.kernels.shape

    def matrix(values: Array, name: str, box: Box, kind: str) -> str:
        picture = tile(values, "signed", name, reach(values), [box])
        return captioned(picture, f"{name}, {len(values)} × {values.shape[1]}", kind)

    note = (
        f"<p>Row {unit + 1} · column {position + 1} + bias = "
        f"<b>{number(product.outputs[unit, position])}</b>, the same number as before.</p>"
    )
    parts = [
        note,
        matrix(product.patches, "Patches: one a column", Box(0, position, length, 1), "patches"),
        matrix(product.kernels, "Kernels: one a row", Box(unit, 0, 1, length), "kernels"),
        matrix(product.outputs, "Maps: one a row", Box(unit, position), "outputs"),
    ]
    return f'<div class="product" style="--filters:{filters}">{"".join(parts)}</div>'


def _products(weighted: WeightedSum, channel: int) -> str:
    factors = weighted.inputs, weighted.weights, weighted.products
    if weighted.inputs.ndim == 1:
        return _largest_terms(weighted)
    names = ["patch", "kernel", "products"] if weighted.box else ["input", "weights", "products"]
    if len(weighted.inputs) > 1:
        names[0] += f" of map {channel + 1}"
    names[2] += f", adding up to {number(weighted.by_channel[channel])}"
    is_small = max(weighted.inputs.shape[1:]) <= LARGEST_GRID
    inputs, weights, products = (
        captioned(
            _grid(values[channel]) if is_small else tile(values[channel], "signed", name), name
        )
        for values, name in zip(factors, names, strict=True)
    )
    row = f'<div class="factors">{inputs}<em>×</em>{weights}<em>=</em>{products}</div>'
    return row if is_small else row + _largest_terms(weighted)


def _grid(values: Array, marks: dict[tuple[int, int], str] | None = None) -> str:
    limit = reach(values)
    decimals = 3 if marks or limit < 0.1 else 2 if limit < 10 else 1
    cells = [
        f'<span class="{(marks or {}).get((row, column), "")}" style="{tint(value, limit, 55)}">'
        f"{'pad' if marks and value == -np.inf else number(value, decimals)}</span>"
        for (row, column), value in np.ndenumerate(values)
    ]
    return f'<span class="numbers" style="--columns:{values.shape[1]}">{"".join(cells)}</span>'


def _largest_terms(weighted: WeightedSum) -> str:
    products = weighted.products.ravel()
    order = np.argsort(-np.abs(products), kind="stable")
    limit, rows = reach(products), []
    for term in order[:TERMS]:
        name = _input_name(int(term), weighted.products.shape)
        rows.append(
            f"<tr><th>{name}</th><td>{number(weighted.inputs.flat[term])}</td><td>×</td>"
            f"<td>{number(weighted.weights.flat[term])}</td><td>=</td>"
            f'<td style="{tint(products[term], limit, 55)}">{number(products[term])}</td></tr>'
        )
    if len(rest := order[TERMS:]):
        total = number(sum(products[rest].tolist()))
        rows.append(f'<tr><th colspan="5">The other {len(rest):,}</th><td>{total}</td></tr>')
    head = "<tr><th>Largest terms</th><th>input</th><th></th><th>weight</th><th></th><th></th></tr>"
    return f'<table class="terms">{head}{"".join(rows)}</table>'


def _input_name(position: int, shape: Shape) -> str:
    place = [index + 1 for index in np.unravel_index(position, shape)]
    if len(shape) == 1:
        return f"Unit {place[0]}"
    return (f"Map {place[0]}, row" if shape[0] > 1 else "Row") + f" {place[1]}, column {place[2]}"


def _total(weighted: WeightedSum, channel: int) -> str:
    summed, maps = weighted.total - weighted.bias, len(weighted.inputs)
    if weighted.inputs.ndim == 3 and maps > 1:
        own = float(weighted.by_channel[channel])
        title, terms = f"This map + the other {maps - 1} + bias", [own, summed - own]
    else:
        title, terms = f"{weighted.products.size:,} products + bias", [summed]
    text = " + ".join(map(number, [*terms, weighted.bias])).replace("+ −", "− ")
    return _step(title, f"<span>{text} = <b>{number(weighted.total)}</b></span>")


def _change(change: Change) -> str:
    title = change.layer.title + (", only in training" if isinstance(change.layer, Dropout) else "")
    return _step(title, f"<span>{number(change.before)} → <b>{number(change.after)}</b></span>")


def _pooling(pooling: Pooling) -> str:
    marks = {pooling.own: "own"}
    if pooling.winner:
        marks[pooling.winner] = marks.get(pooling.winner, "") + " winner"
    is_small = len(pooling.window) <= LARGEST_GRID
    winner = [Box(*pooling.winner)] if pooling.winner else []
    window = (
        _grid(pooling.window, marks)
        if is_small
        else tile(pooling.window, "signed", "The window", boxes=winner)
    )
    title = pooling.layer.title + (": the largest wins" if pooling.winner else "")
    return _step(title, f"{window}<span>→ <b>{number(pooling.after)}</b></span>")


def _step(title: str, content: str) -> str:
    return f'<div class="step"><small>{escape(title)}</small><div>{content}</div></div>'
