"""The digit that every page looks at: drawn, uploaded or picked from the test set."""

from dataclasses import dataclass
from typing import Any

import streamlit as st
from streamlit_drawable_canvas import st_canvas

from core.arrays import Array
from core.data.dataset import Dataset, as_inputs
from core.data.split import split
from core.errors import InputError
from core.ink.glyphs import CANVAS, Glyph, both_of_picture, glyphs_of_strokes
from playground.widgets.problems import action
from playground.widgets.session import note, remember

PEN = 16
PICTURE_MEGABYTES = 60


@dataclass(frozen=True, eq=False)
class Drawing:
    glyphs: tuple[Glyph, ...] = ()
    """Its marks as the network gets them, from left to right."""
    uncentred: tuple[Glyph, ...] = ()
    """The same ink, merely scaled down to 28×28."""
    paths: tuple[dict[str, Any], ...] = ()
    """The canvas's own record of the strokes."""
    label: str | None = None
    """The true class, for an example of a data set."""


def drawing() -> Drawing:
    return note("drawing", Drawing())


def show_example(image: Array, label: str | None = None) -> None:
    """Make a 28×28 image the current digit."""
    _replace(Drawing((Glyph(image),), (Glyph(image),), label=label))


def clear() -> None:
    _replace(Drawing())


def current_glyphs() -> tuple[Glyph, ...]:
    """The marks of the drawing as networks get them: centred, unless that is switched off."""
    return drawing().glyphs if note("centre", True) else drawing().uncentred


def current_image(data: Dataset) -> Array:
    """The first mark of the drawing or, while there is none, an example to look at."""
    glyphs = current_glyphs()
    return glyphs[0].image if glyphs else as_inputs(data.images[split(data).test[0]])


def canvas(data: Dataset | None = None) -> Drawing:
    """The canvas, with Undo and Clear. With `data`, also Sample and Upload. One on a page."""
    state = st.session_state
    if "canvas" not in state or state.get("canvas_shows") is not drawing():
        # The canvas reloads when this value changes, and only then.
        state.canvas_loads = state.get("canvas_loads", 0) + 1
        state.canvas_start = {"objects": list(drawing().paths), "load": state.canvas_loads}
        state.canvas_shows = drawing()

    with st.container(width=int(CANVAS), gap="xsmall", key="pad"):
        st_canvas(
            stroke_width=PEN,
            stroke_color="#ffffff",
            background_color="#11141c",
            width=int(CANVAS),
            height=int(CANVAS),
            initial_drawing=state.canvas_start,
            key="canvas",
            on_change=action(_pen_up),
        )
        with st.container(horizontal=True, gap="xxsmall", wrap=False, key="pad_buttons"):
            small: dict[str, Any] = {"width": "stretch", "size": "small"}
            st.button("Undo", on_click=action(_undo), disabled=not drawing().paths, **small)
            is_blank = not drawing().glyphs
            st.button("Clear", key="pad_clear", on_click=clear, disabled=is_blank, **small)
            if data is not None:
                about = "Show an example from the test set."
                st.button("Sample", on_click=_sample, args=(data,), help=about, **small)
                with st.popover("Photo", **small):
                    st.file_uploader(
                        "A photo or a picture of a digit",
                        key="picture",
                        on_change=action(_uploaded),
                        max_upload_size=PICTURE_MEGABYTES,
                    )
    return drawing()


def _replace(new: Drawing) -> None:
    remember("drawing", new)


def _of_paths(paths: list[dict[str, Any]]) -> Drawing:
    # A path is a list of SVG commands, and each ends with the point that the pen moved to.
    strokes = [[command[-2:] for command in path["path"]] for path in paths]
    uncentred = glyphs_of_strokes(strokes, centre=False, pen=PEN)
    return Drawing(tuple(glyphs_of_strokes(strokes)), tuple(uncentred), tuple(paths))


def _pen_up() -> None:
    if "canvas" not in st.session_state:  # it has left the page since the stroke
        return
    objects = st.session_state.canvas["drawing"]["raw"]["objects"]
    paths = [item for item in objects if "path" in item]
    if [path["path"] for path in paths] != [path["path"] for path in drawing().paths]:
        _replace(_of_paths(paths))
        st.session_state.canvas_shows = drawing()


def _undo() -> None:
    _replace(_of_paths(list(drawing().paths[:-1])))


def _sample(data: Dataset) -> None:
    assert data.labels is not None
    test, count = split(data).test, note("samples", 0) + 1
    remember("samples", count)
    example = test[count % len(test)]
    show_example(as_inputs(data.images[example]), data.class_names[data.labels[example]])


def _uploaded() -> None:
    if upload := st.session_state.picture:
        glyphs, uncentred = both_of_picture(upload.getvalue())
        if not glyphs:
            raise InputError("There is no ink in this picture.")
        _replace(Drawing(tuple(glyphs), tuple(uncentred)))
