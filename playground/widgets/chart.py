"""Every chart of the app. `st.plotly_chart` would flicker and lose its zoom on each update."""

from collections.abc import Callable
from html import escape
from pathlib import Path
from typing import Any

import streamlit as st

from playground.charts.style import Figure, figure, to_json

STATIC = Path(__file__).resolve().parents[1] / "static"

_component = st.components.v2.component(
    "chart",
    html='<div class="plot"></div>',
    js=(STATIC / "chart.js").read_text(encoding="utf-8"),
    isolate_styles=False,
)


def chart(
    figure: Figure,
    key: str,
    *,
    height: int = 300,
    revision: str = "",
    on_click: Callable[[dict[str, Any]], None] | None = None,
) -> None:
    """The viewer's zoom lasts until `revision` changes. Its toolbar saves it as `key`.png.

    `on_click` gets the clicked point's x, y, trace and customdata, before the page is redrawn.
    """

    def clicked() -> None:
        # A late click may come from a chart that has left the page.
        if on_click and (point := st.session_state.get(key, {}).get("click")):
            on_click(point)

    data = {
        "figure": to_json(figure),
        "height": height,
        "revision": revision or key,
        "name": key,
        "clickable": on_click is not None,
    }
    _component(key=key, data=data, height=height, on_click_change=clicked if on_click else None)


def preload_charts() -> None:
    """Have the browser fetch plotly.js now, rather than after the click that needs it."""
    with st.container(key="unseen"):
        chart(figure([]), "nothing")


def invitation(title: str, text: str, height: int = 200) -> None:
    """Stands where charts will be, and says what to do."""
    st.html(
        f'<div class="invitation" style="--height:{height}px">'
        f"<b>{escape(title)}</b><span>{escape(text)}</span></div>"
    )
