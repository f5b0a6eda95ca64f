"""Picture files, with a folder for each class."""

import io
import re
import warnings
from collections import Counter
from itertools import takewhile

import numpy as np
from PIL import Image

from core.arrays import SIDE, Pixels
from core.data.dataset import DIGITS
from core.data.sources import limits
from core.data.sources.files import File
from core.data.sources.names import Role, natural_order, role_of
from core.data.sources.parts import Part
from core.data.sources.pixels import has_light_paper
from core.errors import InputError
from core.ink.decoding import FORMATS, decode
from core.ink.glyphs import image_of_picture

_SUFFIXES = {f".{kind.lower()}" for kind in (*FORMATS, "jpg", "jfif", "tif", "pgm", "pbm")}
_LARGEST_READY = 64  # a larger picture is a photo or a scan, and not a finished example

Folders = tuple[str, ...]


def is_picture(file: File) -> bool:
    return file.suffix in _SUFFIXES


def read_pictures(source: str, files: list[File]) -> list[Part]:
    places = _places({file.path.parts[:-1] for file in files})
    files = sorted(files, key=lambda file: natural_order(str(file.path)))
    images = _images(source, files)
    groups: dict[tuple[Role, bool], list[int]] = {}
    labels = []
    for position, file in enumerate(files):
        role, label = places[file.path.parts[:-1]]
        groups.setdefault((role, bool(label)), []).append(position)
        labels.append(label)
    return [
        Part(
            f"{len(chosen):,} picture{'s' * (len(chosen) > 1)}",
            role,
            images[chosen],
            np.array(labels, object)[chosen] if is_labelled else None,
        )
        for (role, is_labelled), chosen in groups.items()
    ]


def _places(folders: set[Folders]) -> dict[Folders, tuple[Role, str]]:
    """The role and the class ("" for none) of the pictures in each folder."""
    if len(folders) == 1:
        (only,) = folders
        return {only: (Role.TRAIN, only[-1] if only and only[-1] in DIGITS else "")}
    shared = len(list(takewhile(lambda level: len(set(level)) == 1, zip(*folders, strict=False))))
    # Among other classes, "train" is the vehicle.
    has_classes = any(role_of(folder[-1]) is None for folder in folders if folder[shared:])
    places = {}
    for folder in folders:
        names = [re.sub(r"^0+(?=\d$)", "", name) for name in folder[shared:]]  # 07 is the digit 7
        roles = [role_of(name) for name in names]
        if names and has_classes and roles[-1] is Role.TRAIN:
            roles[-1] = None
        classes = [name for name, role in zip(names, roles, strict=True) if role is None]
        classes = [name for name in classes if name in DIGITS] or classes
        role = next((role for role in roles if role is not None), Role.TRAIN)
        places[folder] = role, classes[-1] if classes else ""
    return places


def _images(source: str, files: list[File]) -> Pixels:
    """Small squares of one size as they are. In any other picture, the writing is centred."""
    limits.check_size(source, sum(file.size for file in files), limits.MAX_BYTES, "bytes")
    with warnings.catch_warnings(action="ignore"):
        sizes, greys = zip(*map(_glance, files), strict=True)
    (side, height), count = Counter(sizes).most_common(1)[0]
    if limits.MIN_SIDE <= side == height <= _LARGEST_READY and count >= 0.9 * len(files):
        is_ready = np.array([size == (side, side) for size in sizes])
    else:
        side, is_ready = SIDE, np.zeros(len(files), bool)
    limits.check_pictures(source, len(files), len(files) * side * side)
    limits.check_size(source, int((~is_ready).sum()), limits.MAX_PHOTOS, "photos or scans")
    limits.check_size(source, sum(x * y for x, y in sizes), limits.MAX_PHOTO_PIXELS, "pixels")

    images = np.empty((len(files), side, side), np.uint8)
    for image, file, ready, grey in zip(images, files, is_ready, greys, strict=True):
        if ready and grey:
            image.flat = np.frombuffer(grey, np.uint8)
            continue
        content = file.read()
        try:
            image[:] = np.asarray(
                decode(content).convert("L") if ready else _centred(content, side)
            )
        except InputError as error:
            raise InputError(f"{file.path}: {error}") from None
    images[is_ready & has_light_paper(images)] ^= 255
    return images


def _centred(content: bytes, side: int) -> Image.Image:
    pixels = np.rint(255 * image_of_picture(content)).astype(np.uint8)
    return Image.fromarray(pixels).resize((side, side), Image.Resampling.BILINEAR)


def _glance(file: File) -> tuple[tuple[int, int], bytes]:
    """The size, and the pixels if they are few and plain grey: the usual case, opened only once."""
    with file.open() as stream:
        start = io.BytesIO(stream.read(1 << 16))
    try:
        picture = Image.open(start, formats=FORMATS)
        is_plain = picture.mode == "L" and not {"transparency", "exif"} & set(picture.info)
        grey = picture.tobytes() if is_plain and max(picture.size) <= _LARGEST_READY else b""
    except OSError, ValueError, SyntaxError, RuntimeError, Image.DecompressionBombError:
        return (0, 0), b""  # `decode` will name the cause
    file.reading.spend(file.name, len(grey))
    return picture.size, grey
