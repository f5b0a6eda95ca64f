"""A preview of what the augmentation setting does."""

import numpy as np
import streamlit as st

from core.data.augment import augment
from core.data.dataset import Dataset, as_inputs
from core.randomness import generator
from playground.charts.tiles import sheet, titled

VARIANTS = 9


def augmentation_preview(data: Dataset, strength: float) -> None:
    if strength:
        originals = as_inputs(data.images[:2])
        copies = np.repeat(originals, VARIANTS + 1, axis=0)
        images = augment(copies, strength, generator(0, "augment"))
        images[:: VARIANTS + 1] = originals
        picture = sheet(images, "ink", "Augmented digits", columns=VARIANTS + 1, limit=1)
        st.html(titled("Augmentation", picture, "an example, then how training may show it"))
