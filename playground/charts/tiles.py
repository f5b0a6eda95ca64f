"""Small pictures, such as filters, feature maps and digits, as one crisp PNG."""

import base64
import io
import math
from html import escape
from typing import Literal

import numpy as np
from PIL import Image

from core.arrays import Array
from playground.charts.style import DIVERGING, SEQUENTIAL

Scale = Literal["signed", "positive", "ink"]
COLOURS: dict[Scale, list[list[object]]] = {
    "signed": DIVERGING,
    "positive": SEQUENTIAL,
    "ink": [[0, "#11141c"], [1, "#ffffff"]],
}
_LEVELS = 255  # the palette's last entry is the transparent gap between tiles


def _palette(stops: list[list[object]]) -> bytes:
    places = np.array([place for place, _ in stops], float)
    colours = np.array([list(bytes.fromhex(str(colour)[1:])) for _, colour in stops])
    channels = [np.interp(np.linspace(0, 1, _LEVELS), places, channel) for channel in colours.T]
    return np.stack(channels, axis=1).round().astype(np.uint8).tobytes() + bytes(3)


_PALETTES = {scale: _palette(stops) for scale, stops in COLOURS.items()}


def sheet_uri(tiles: Array, scale: Scale, columns: int, limit: float | None = None) -> str:
    """Tiles (count, height, width) on one scale, up to `limit` or their largest magnitude."""
    values = np.nan_to_num(np.asarray(tiles, np.float32))
    values = values / (limit or float(np.abs(values).max()) or 1)
    shares: Array = (values + 1) / 2 if scale == "signed" else values
    count, height, width = tiles.shape
    rows = math.ceil(count / columns)
    cells = np.full((rows * columns, height + 1, width + 1), _LEVELS, np.uint8)
    cells[:count, :-1, :-1] = np.clip(shares, 0, 1) * (_LEVELS - 1) + 0.5
    sheet = cells.reshape(rows, columns, height + 1, -1).swapaxes(1, 2)
    picture = Image.fromarray(sheet.reshape(rows * (height + 1), -1)[:-1, :-1])
    picture.putpalette(_PALETTES[scale])
    content = io.BytesIO()
    picture.save(content, "PNG", transparency=_LEVELS, compress_level=1)
    return "data:image/png;base64," + base64.b64encode(content.getvalue()).decode()


def sheet(
    tiles: Array,
    scale: Scale,
    alt: str,
    *,
    columns: int = 8,
    tile_pixels: int = 64,
    limit: float | None = None,
) -> str:
    """An <img> that fills its column, but grows no larger than `tile_pixels` for each tile."""
    columns = min(columns, len(tiles))
    return (
        f'<img class="sheet" alt="{escape(alt)}" style="max-width:{columns * tile_pixels}px" '
        f'decoding="sync" src="{sheet_uri(tiles, scale, columns, limit)}">'
    )


def titled(title: str, content: str, note: str = "") -> str:
    """HTML `content` under a plain-text title."""
    caption = f"<figcaption><b>{escape(title)}</b> <span>{escape(note)}</span></figcaption>"
    return f'<figure class="titled">{caption}{content}</figure>'
