"""The optimizers on a surface of two weights, where a whole descent can be seen."""

from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

import streamlit as st

from core.optimizers import Optimizer
from core.race.race import DEFAULT_RACE, as_value
from core.race.surfaces import SURFACES, Point, descend, rate_choices
from playground.charts.surface import ending, optimizer_path, relief, surface_contours
from playground.charts.tiles import titled
from playground.widgets.chart import chart, invitation
from playground.widgets.player import player
from playground.widgets.session import bound, note, remember, remembered

HEIGHT = 355
MAX_STEPS = 1000


@dataclass(frozen=True)
class Changes:
    """What a visitor has changed about one surface."""

    start: Point | None = None
    steps: int | None = None
    rates: dict[str, float] = field(default_factory=dict)


def show_surfaces() -> None:
    name = note("surface", "bowl")
    surface, changes = SURFACES[name], note(f"surface_{name}", Changes())
    steps, kinds = changes.steps or surface.steps, Optimizer.kinds()

    def change(**new: Any) -> None:
        remember(f"surface_{name}", replace(note(f"surface_{name}", changes), **new))

    def set_rate(optimizer: str, rate: float) -> None:
        change(rates=note(f"surface_{name}", changes).rates | {optimizer: rate})

    with st.container(gap="xsmall"):
        with st.container(horizontal=True, vertical_alignment="bottom", key="lineup"):
            st.selectbox(
                "Surface",
                list(SURFACES),
                format_func=lambda name: SURFACES[name].title,
                filter_mode=None,
                help="A loss that depends on just two weights.",
                **remembered("surface", "bowl"),
            )
            optimizers = st.multiselect(
                "Optimizers",
                list(kinds),
                format_func=lambda name: kinds[name].title,
                wrap=True,
                help="The same code that trains the networks.",
                **remembered("surface_optimizers", list(DEFAULT_RACE.values)),
            )
            st.number_input(
                "Steps",
                min_value=1,
                max_value=MAX_STEPS,
                step=10,
                help="How many updates each optimizer makes.",
                **bound("surface_steps", steps, lambda count: change(steps=count)),
            )
            st.button(
                "Reset",
                on_click=remember,
                args=(f"surface_{name}", Changes()),
                disabled=changes == Changes(),
                help="Go back to this surface's own start, rates and steps.",
            )
        if not optimizers:
            invitation("Pick an optimizer", "Its path down the surface appears at once.", HEIGHT)
            return

        paths = []
        with st.container(horizontal=True, gap="medium", key="surface_rates"):
            for optimizer in optimizers:
                rate = changes.rates.get(optimizer, surface.rate(optimizer))
                points = descend(surface, optimizer, rate, changes.start, steps)
                paths.append(optimizer_path(optimizer, points))
                with st.container(gap=None):
                    st.select_slider(
                        f"{kinds[optimizer].title} rate",
                        rate_choices(surface.rate(optimizer)),
                        format_func=as_value,
                        help="How far each step moves the two weights.",
                        **bound(f"rate_{name}_{optimizer}", rate, partial(set_rate, optimizer)),
                    )
                    st.html(ending(paths[-1]))

        player(["contours", "relief"], steps)
        with st.container(horizontal=True, gap="small", key="landscapes"):
            with st.container(gap=None):
                st.html(titled("Click to choose the start", "", surface.look_for))
                chart(
                    surface_contours(surface, paths),
                    "contours",
                    height=HEIGHT,
                    revision=name,
                    on_click=lambda point: change(start=(float(point["x"]), float(point["y"]))),
                )
            with st.container(gap=None):
                st.html(titled(f"Loss = {surface.formula}", "", "drag to turn it"))
                chart(relief(surface, paths), "relief", height=HEIGHT, revision=name)
