"""Play and scrub for the paths of `charts/surface.py`. It all happens in the browser."""

from collections.abc import Sequence

import streamlit as st

from playground.widgets.chart import STATIC

_component = st.components.v2.component(
    "player",
    html=(
        '<div class="player"><button type="button">Play</button>'
        '<input type="range" min="0" max="1" step="any" value="1" aria-label="Step">'
        "<output></output></div>"
    ),
    js=(STATIC / "player.js").read_text(encoding="utf-8"),
    isolate_styles=False,
)


def player(charts: Sequence[str], steps: int, *, seconds: float = 6, power: float = 1) -> None:
    """Drives the charts with these keys. A `power` above 1 lingers on the first steps."""
    data = {"charts": list(charts), "steps": steps, "seconds": seconds, "power": power}
    _component(key=f"{charts[0]}_player", data=data)
