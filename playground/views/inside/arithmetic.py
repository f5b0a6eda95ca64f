"""Where does one number come from?"""

from collections.abc import Callable
from typing import Any

import streamlit as st

from core.inside.arithmetic import (
    Arithmetic,
    Box,
    Cell,
    Pooling,
    loudest_input,
    next_cell,
    start_depth,
    stop_near,
    strongest,
    work_out,
)
from core.inside.blocks import Block, blocks
from core.inside.flow import Flow, follow
from core.inside.windows import im2col
from core.layers import Conv
from playground.charts.inside.arithmetic import matrix_picture, worked_example
from playground.charts.inside.maps import map_chart
from playground.charts.inside.marks import scale_of
from playground.charts.style import Figure
from playground.views.inside.controls import choose_block, choose_unit, heading, position, question
from playground.views.inside.playing import every, is_playing, play_button
from playground.views.inside.subject import Subject
from playground.widgets.chart import chart
from playground.widgets.session import remember, remembered

SLIDE_SECONDS = 0.5


def show(subject: Subject) -> None:
    flow = follow(subject.network, subject.image)
    title = st.container()
    with st.container(horizontal=True, vertical_alignment="center", key="inside_controls"):
        block = choose_block(blocks(subject.run.architecture))
        unit = choose_unit(subject, block)
        channel = _choose_input(flow, block, unit)
        is_map = flow.outputs[start_depth(block)].ndim == 3
        cell = _choose_cell(flow, block, unit) if is_map else (0, 0)
    with title:
        hint = "Click a cell, or slide the window along." if is_map else "A sum over every input."
        question("Where does one number come from?", hint)

    arithmetic = work_out(flow, block, unit, cell)
    if is_map:
        _show_maps(flow, block, unit, cell, channel, arithmetic)
    st.html(worked_example(arithmetic, channel))

    if isinstance(flow.network.layers[block.first], Conv) and st.toggle(
        "The same as one matrix product (im2col)",
        help="Copy every patch into a column, and one matrix product makes all the maps.",
        **remembered("inside_im2col", False),
    ):
        product = im2col(flow.network, block.first, flow.outputs[block.first])
        st.html(matrix_picture(product, unit, product.position(cell)))
    if is_map and is_playing("kernel"):
        every(SLIDE_SECONDS, lambda: _slide(cell, *flow.outputs[start_depth(block)].shape[1:]))


def _choose_input(flow: Flow, block: Block, unit: int) -> int:
    inputs = flow.outputs[block.first]
    about = "The sum runs over every input map; this picks the one that is written out."
    maps = len(inputs) if inputs.ndim == 3 else 1
    return position("Input map", "inside_channel", maps, about, loudest_input(flow, block, unit))


def _choose_cell(flow: Flow, block: Block, unit: int) -> Cell:
    _, height, width = flow.outputs[start_depth(block)].shape
    row, column = strongest(flow, block, unit)
    row = position("Row", "inside_row", height, "Move the window up or down.", row)
    column = position("Column", "inside_column", width, "Move the window sideways.", column)
    play_button("kernel", "Slide", "Let the window slide along by itself.")
    return row, column


def _slide(cell: Cell, height: int, width: int) -> bool:
    _pick(next_cell(cell, height, width))
    return True


def _show_maps(
    flow: Flow, block: Block, unit: int, cell: Cell, channel: int, arithmetic: Arithmetic
) -> None:
    layer, own = flow.network.layers[block.first], flow.outputs[start_depth(block)][unit]
    pooling = next((step for step in arithmetic.steps if isinstance(step, Pooling)), None)
    with st.container(horizontal=True, key="inside_three"):
        if isinstance(layer, Conv) and arithmetic.weighted_sum and arithmetic.weighted_sum.box:
            inputs = flow.outputs[block.first]
            scale = scale_of(inputs) if block.first else "ink"
            figure = map_chart(inputs[channel], scale, [arithmetic.weighted_sum.box], layer.pad)
            name = f"Input map {channel + 1}" if block.first else "Input"
            _panel("input", name, "the kernel's place", figure, lambda at: stop_near(layer, at))
        figure = map_chart(own, "signed" if block.weighted else "ink", [Box(*cell)])
        name = f"Map {unit + 1}" if block.weighted else "Input"
        _panel("map", name, "the cell", figure, lambda at: at)
        if pooling:
            pooled = flow.outputs[pooling.depth]
            figure = map_chart(pooled[unit], scale_of(pooled), [Box(*pooling.cell)])
            _panel("pooled", "Pooled", "where it lands", figure, pooling.source)


def _panel(key: str, name: str, hint: str, figure: Figure, cell_of: Callable[[Cell], Cell]) -> None:
    def clicked(point: dict[str, Any]) -> None:
        _pick(cell_of((round(point["y"]) - 1, round(point["x"]) - 1)))

    with st.container(gap=None):
        heading(name, hint)
        chart(figure, f"inside_{key}", height=200, on_click=clicked)


def _pick(cell: Cell) -> None:
    remember("inside_row", cell[0])
    remember("inside_column", cell[1])
