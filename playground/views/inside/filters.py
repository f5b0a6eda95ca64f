"""What does a filter look for?"""

import streamlit as st

from core.data.split import split
from core.inside.blocks import Block, weighted_blocks
from core.inside.favourites import SEARCHED, Favourites, favourites, mean_patches
from core.trace import unit_weights
from playground.charts.inside.filters import (
    MOST_CHANNELS,
    favourites_picture,
    filter_menu,
    page_of,
    weights_picture,
)
from playground.views.inside.controls import (
    ask_for_data,
    choose_block,
    choose_unit,
    follow_example,
    heading,
    pick_unit,
    picture,
    question,
)
from playground.views.inside.memo import kept, working
from playground.views.inside.subject import Subject


def show(subject: Subject) -> None:
    network, data = subject.network, subject.data
    question("What does a filter look for?", "Pick one, and see what excites it most.")
    with st.container(horizontal=True, vertical_alignment="center", key="inside_controls"):
        block = choose_block(weighted_blocks(network.architecture))
        unit = choose_unit(subject, block)
    weights = unit_weights(network, block.first)
    page, menu = page_of(unit, len(weights)), ""
    found = _search(subject, block, page)

    if weights.ndim == 4 and weights.shape[1] == 1:
        heading(block.name, "the weights of each; red is positive, blue negative")
        menu = filter_menu(weights[page, 0], page, unit, signed=True)
    elif data and found:
        heading(block.name, "the average of what excites each one most")
        means = mean_patches(found, network.architecture, block, data)
        menu = filter_menu(means, page, unit, signed=False)
    picture(menu, "inside_filters", lambda pick: pick_unit(block.name, int(pick)))

    with st.container(horizontal=True, gap="medium", key="inside_filter"):
        with st.container(width=240, gap=None):
            hint = "by input map" if weights.ndim == 4 and weights.shape[1] > 1 else ""
            if hint and weights.shape[1] > MOST_CHANNELS:
                hint += f", the first {MOST_CHANNELS}"
            heading(f"Weights of number {unit + 1}", hint)
            st.html(weights_picture(network, block, unit))
        with st.container(gap=None):
            if data and found:
                hint = (
                    f"of {found.searched:,} training pictures, with its response; click to follow"
                )
                heading("What excites it most", hint)
                html = favourites_picture(network, block, found, data, unit)
                picture(html, "inside_favourites", lambda pick: follow_example(data, int(pick)))
            else:
                ask_for_data(subject)


def _search(subject: Subject, block: Block, page: range) -> Favourites | None:
    """Only for the units on show: a layer may have thousands, and the result is kept."""
    if not (data := subject.data):
        return None
    examples = split(data, subject.run.experiment.train_size).train[:SEARCHED]
    with working("Searching the training pictures") as progress:
        return kept(
            ("favourites", subject.key, subject.frame.step, block.first, page),
            lambda: favourites(
                subject.network, block, data, examples, progress=progress, units=page
            ),
        )
