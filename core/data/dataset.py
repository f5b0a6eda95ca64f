"""A set of square pictures with their classes."""

import zlib
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from PIL import Image

from core.arrays import SIDE, Array, Indices, Pixels
from core.errors import InputError

DIGITS = tuple("0123456789")


@dataclass(frozen=True, eq=False)
class Dataset:
    name: str
    images: Pixels
    """(count, side, side)"""
    labels: Indices | None
    """(count,) positions in `class_names`, or None for data without labels."""
    class_names: tuple[str, ...] = DIGITS
    test_count: int = 0
    """The last `test_count` examples are the test set that the source came with."""

    def __post_init__(self) -> None:
        shape, labels = self.images.shape, self.labels
        if self.images.dtype != np.uint8 or len(shape) != 3 or shape[1] != shape[2]:
            raise InputError("Images must be uint8 from 0 to 255, shaped (count, side, side).")
        if labels is not None and (labels.dtype.kind not in "iu" or labels.shape != shape[:1]):
            raise InputError("Labels must be integers, one for each image.")
        if labels is not None and ((labels < 0) | (labels >= len(self.class_names))).any():
            raise InputError(f"Labels must run from 0 to {len(self.class_names) - 1}.")

    def __len__(self) -> int:
        return len(self.images)

    @cached_property
    def fingerprint(self) -> str:
        """Tells whether a saved run was trained on this very data."""
        checksum = zlib.crc32(np.ascontiguousarray(self.images).data)
        if self.labels is not None:
            checksum = zlib.crc32(self.labels.astype("<i8").tobytes(), checksum)
        return f"{len(self)}-{self.test_count}-{checksum:08x}"

    def resized(self) -> Dataset:
        """The same data at 28×28, so that every architecture and every drawing fits it."""
        if self.images.shape[1] == SIDE:
            return self
        images = np.empty((len(self), SIDE, SIDE), np.uint8)
        for target, image in zip(images, self.images, strict=True):
            picture = Image.fromarray(image).resize((SIDE, SIDE), Image.Resampling.BILINEAR)
            target[:] = np.asarray(picture)
        return replace(self, images=images)


def as_inputs(images: Pixels) -> Array:
    """Stored pixels, 0 to 255, as the float32 from 0 to 1 that a network takes."""
    inputs = images.astype(np.float32)
    inputs *= np.float32(1 / 255)
    return inputs
