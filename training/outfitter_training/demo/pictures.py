"""Dyes each item's drawing, saves it, and describes its pixels as a vector."""

from functools import cache
from pathlib import Path
from typing import Final

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageChops, ImageColor, ImageDraw

from outfitter_training.demo.designs import COLOURS
from outfitter_training.demo.drawings import draw
from outfitter_training.demo.sketch import FINE, SIZE, Undyed
from outfitter_training.demo.stock import PLAIN, Item

_TILE: Final = 40
_COLOUR_BINS: Final = np.array([ImageColor.getrgb(code) for code in COLOURS.values()], np.float32)


def _pattern(name: str) -> Image.Image:
    """How much of the second colour shows at each point of the page."""
    side = _TILE * FINE
    tile = Image.new("L", (side, side))
    pen = ImageDraw.Draw(tile)
    if name == "striped":
        for y in range(0, side, 40):
            pen.rectangle((0, y, side, y + 12), 235)
    elif name == "shirting":
        for x in range(0, side, 20):
            pen.rectangle((x, 0, x + 7, side), 215)
    elif name == "pinstriped":
        for x in range(0, side, 24):
            pen.rectangle((x, 0, x + 2, side), 150)
    elif name == "checked":
        pen.rectangle((0, 0, side, 44), 52)
        pen.rectangle((0, 80, side, 83), 110)
        tile = ImageChops.add(tile, tile.transpose(Image.Transpose.TRANSPOSE))
    elif name == "dotted":
        for x, y in np.ndindex(6, 6):
            if (x + y) % 2 == 0:
                pen.circle((10 + 20 * x, 10 + 20 * y), 5, 240)
    else:
        for x, y, radius in ((28, 26, 10), (88, 84, 10), (92, 22, 5), (30, 88, 5)):
            for turn in np.arange(5) * 2 * np.pi / 5 + x:
                pen.circle((x + radius * np.cos(turn), y + radius * np.sin(turn)), radius * 0.56, 235)
    return Image.fromarray(np.tile(np.asarray(tile.reduce(FINE)), (SIZE[1] // _TILE, SIZE[0] // _TILE)))


def _second_colour(colour: str) -> str:
    if colour in ("white", "cream"):
        return COLOURS["navy" if colour == "white" else "chocolate"]
    return COLOURS["white"]


def _vector(picture: Image.Image, drawing: Undyed) -> NDArray[np.float32]:
    """The outline on a coarse grid, and how much of the picture is near each of the shop's colours."""
    outline = np.asarray(drawing.cover.reduce(40), np.float32).ravel()
    outline -= outline.mean()
    sample = np.asarray(picture.resize((27, 31), Image.Resampling.NEAREST), np.float32).reshape(-1, 4)
    seen = sample[sample[:, 3] > 200, :3]
    colours = np.exp(-((seen[:, None] - _COLOUR_BINS) ** 2).sum(axis=2) / 2000).sum(axis=0)
    return np.concatenate([part / np.linalg.norm(part) for part in (outline, colours)])


def write_pictures(items: dict[Path, Item]) -> NDArray[np.float32]:
    """Saves each item's picture at its path, and returns their vectors in order."""
    drawn, pattern = cache(draw), cache(_pattern)
    vectors = []
    saved: dict[tuple[str, str, str], tuple[Path, NDArray[np.float32]]] = {}
    for path, item in items.items():
        look = (item.design.drawing, item.pattern, item.colour)
        if look in saved:
            path.write_bytes(saved[look][0].read_bytes())
        else:
            drawing = drawn(item.design.drawing)
            cloth = Image.new("RGB", SIZE, COLOURS[item.colour])
            if item.pattern != PLAIN:
                # Stripes run across jersey and down a woven shirt.
                woven = item.pattern == "striped" and "shirt" in item.design.drawing
                where = ImageChops.multiply(pattern("shirting" if woven else item.pattern), drawing.patterned)
                cloth.paste(_second_colour(item.colour), mask=where)
            picture = drawing.dyed(cloth)
            picture.save(path, quality=88, method=0)
            saved[look] = path, _vector(picture, drawing)
        vectors.append(saved[look][1])
    return np.stack(vectors)
