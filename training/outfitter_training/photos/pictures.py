"""From a photo's bytes to pixels."""

from io import BytesIO
from typing import Final

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageOps

from outfitter_training.photos.files import Problem

# Pillow knows many more, and hands some of them to other programs.
FORMATS: Final = ("JPEG", "PNG", "WEBP", "AVIF", "GIF", "BMP", "TIFF")
MOST_PIXELS: Final = 64_000_000


def decoded(photo: bytes, side: int) -> Image.Image | Problem:
    """The photo in RGB, upright, on white where it is transparent, and shrunk to fit a square of this side."""
    try:
        picture: Image.Image = Image.open(BytesIO(photo), formats=FORMATS)
        if picture.width * picture.height > MOST_PIXELS:
            return Problem.TOO_LARGE
        picture.draft("RGB", (side, side))
        ImageOps.exif_transpose(picture, in_place=True)
        if picture.mode.startswith("I;16"):
            picture = Image.fromarray((np.asarray(picture) >> 8).astype(np.uint8))
        picture = picture.convert("RGBA" if picture.has_transparency_data else "RGB")
        picture.thumbnail((side, side))
    except Image.DecompressionBombError:
        return Problem.TOO_LARGE
    except Exception:
        # A damaged file makes Pillow's decoders raise errors of many kinds.
        return Problem.NO_PICTURE
    flat = Image.new("RGB", picture.size, "white")
    flat.paste(picture, mask=picture if picture.mode == "RGBA" else None)
    return flat


def square(photo: bytes, side: int) -> NDArray[np.uint8] | Problem:
    """Pixels by row, column and colour. The photo is padded, since cropping would cut off a hem or a collar."""
    picture = decoded(photo, side)
    if isinstance(picture, Problem):
        return picture
    scale = side / max(picture.size)
    picture = picture.resize((max(1, round(picture.width * scale)), max(1, round(picture.height * scale))))
    padded = Image.new("RGB", (side, side), "white")
    padded.paste(picture, ((side - picture.width) // 2, (side - picture.height) // 2))
    return np.asarray(padded)
