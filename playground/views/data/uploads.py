"""A drop zone that hands its files over once, and then lets go of their bytes."""

from collections.abc import Callable
from typing import Any

import streamlit as st
from streamlit.runtime.memory_uploaded_file_manager import MemoryUploadedFileManager
from streamlit.runtime.scriptrunner import get_script_run_ctx
from streamlit.runtime.uploaded_file_manager import UploadedFile

from core.errors import InputError
from playground.widgets.problems import plain

Reader = Callable[[list[UploadedFile]], list[str]]
"""Takes the files in. Returns a line for each that it refused, or raises InputError."""


def drop_zone(label: str, key: str, read: Reader, **options: Any) -> None:
    state, turn = st.session_state, f"{key}_turn"
    # Only a new key empties the widget.
    widget = f"{key}_{state.setdefault(turn, 0)}"
    files = st.file_uploader(label, accept_multiple_files=True, key=widget, **options)
    if files:
        with st.spinner("Reading…"):
            try:
                problems = read(files)
            except InputError as error:
                problems = [str(error)]
            finally:
                _let_go(files)
                state[turn] += 1
            state[f"{key}_problems"] = problems
        st.rerun()
    if problems := state.pop(f"{key}_problems", None):
        st.error("\n\n".join(map(plain, problems)))


def _let_go(files: list[UploadedFile]) -> None:
    """Streamlit would keep them until the tab closes, and has no public way to drop them."""
    context = get_script_run_ctx()
    assert context and isinstance(context.uploaded_file_mgr, MemoryUploadedFileManager)
    for file in files:
        context.uploaded_file_mgr.remove_file(context.session_id, file.file_id)
        file.close()
