"""A picture file as upright, opaque colours."""

import io
import warnings

import numpy as np
from PIL import Image, ImageOps, UnidentifiedImageError

from core.errors import InputError

FORMATS = ("PNG", "JPEG", "WEBP", "AVIF", "GIF", "BMP", "TIFF", "PPM")
MAX_PIXELS = 120_000_000
_DETAIL = 1400  # pixels along the longer side that are worth keeping


def decode(content: bytes) -> Image.Image:
    """An RGB picture, turned as its EXIF data asks, and shrunk if it is huge."""
    too_large = f"The picture has over {MAX_PIXELS // 10**6} megapixels. Crop it or scale it down."
    try:
        with warnings.catch_warnings(action="ignore"):
            picture: Image.Image = Image.open(io.BytesIO(content), formats=FORMATS)
            if picture.width * picture.height > MAX_PIXELS:
                raise Image.DecompressionBombError
            factor = max(max(picture.size) // _DETAIL, 1)
            # A JPEG can be decoded at a fraction of its size, in a fraction of the time.
            picture.draft("RGB", (picture.width // factor or 1, picture.height // factor or 1))
            ImageOps.exif_transpose(picture, in_place=True)
            picture = _in_colour(picture)
    except Image.DecompressionBombError:
        raise InputError(too_large) from None
    except UnidentifiedImageError:
        raise InputError("The file is not a picture that can be read. Use PNG or JPEG.") from None
    except OSError, ValueError, SyntaxError, EOFError, RuntimeError:
        raise InputError("The picture is damaged or cut short. Save it again.") from None
    picture = picture.reduce(max(max(picture.size) // _DETAIL, 1))
    return _on_paper(picture) if picture.mode == "RGBA" else picture


def _in_colour(picture: Image.Image) -> Image.Image:
    if picture.mode.startswith(("I", "F")):  # more than 8 bits, which Pillow would clip
        values = np.nan_to_num(np.asarray(picture, np.float32), posinf=0, neginf=0).clip(0)
        picture = Image.fromarray((values * (255 / (values.max() or 1))).astype(np.uint8))
    return picture.convert("RGBA" if picture.has_transparency_data else "RGB")


def _on_paper(picture: Image.Image) -> Image.Image:
    """Lays ink on paper that it stands out from. Paper with see-through corners is continued."""
    alpha = picture.getchannel("A")
    opacity = np.asarray(alpha)
    seen = np.asarray(picture.convert("L"))[opacity > opacity.max() // 2]
    low, usual, high = np.percentile(seen, (0.2, 50, 99.8)) if len(seen) else (0, 0, 0)
    has_paper = high - low > 100 and len(seen) > 0.4 * opacity.size
    grey = int(usual) if has_paper else 0 if usual > 160 else 255
    paper = Image.new("RGB", picture.size, (grey, grey, grey))
    paper.paste(picture, mask=alpha)
    return paper
