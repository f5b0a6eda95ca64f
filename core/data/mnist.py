"""MNIST, from the copy in `assets/`."""

import gzip
from functools import cache

import numpy as np

from core.arrays import Pixels
from core.assets import asset
from core.data.dataset import Dataset
from core.data.idx import parse_idx


@cache
def load_mnist() -> Dataset:
    """60,000 training digits, followed by the 10,000 test digits."""
    test_labels = _read("t10k-labels-idx1")
    labels = np.concatenate([_read("train-labels-idx1"), test_labels]).astype(np.int64)
    images = np.concatenate([_read("train-images-idx3"), _read("t10k-images-idx3")])
    images.flags.writeable = labels.flags.writeable = False
    return Dataset("MNIST", images, labels, test_count=len(test_labels))


def _read(name: str) -> Pixels:
    path = asset(f"mnist/{name}-ubyte.gz")
    return parse_idx(gzip.decompress(path.read_bytes()), path.name)
