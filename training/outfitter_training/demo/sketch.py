"""A drawing whose cloth has no colour yet, so that it is drawn once and dyed for each colourway.

Paths are SVG's M, L, Q, C and Z, on a page of 320 by 400 with x measured from its middle.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Final, NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageChops, ImageDraw, ImageFilter

SIZE: Final = (320, 400)
# Pillow draws hard edges, so it draws this many times larger.
FINE: Final = 3
_T: Final = np.linspace(0, 1, 25)[1:, None]
_BEZIER: Final = {
    "Q": np.hstack([(1 - _T) ** 2, 2 * _T * (1 - _T), _T**2]),
    "C": np.hstack([(1 - _T) ** 3, 3 * _T * (1 - _T) ** 2, 3 * _T**2 * (1 - _T), _T**3]),
}
_UNLIT: Final = 128

Points = NDArray[np.float64]


class Ink(NamedTuple):
    """A fixed colour plus a share of the cloth's colour, with or without its pattern."""

    fixed: tuple[int, int, int] = (0, 0, 0)
    cloth: float = 0.0
    patterned: bool = False

    def times(self, tone: float) -> "Ink":
        red, green, blue = (round(part * tone) for part in self.fixed)
        return Ink((red, green, blue), self.cloth * tone, self.patterned)


CLOTH: Final = Ink(cloth=1, patterned=True)
TRIM: Final = Ink(cloth=0.96)
INSIDE: Final = Ink((9, 6, 0), 0.7)
SEAM: Final = Ink(cloth=0.72)
FAINT: Final = Ink(cloth=0.85, patterned=True)
PALE: Final = Ink((88, 88, 86), 0.65)
THREAD: Final = Ink((150, 115, 66), 0.35)
IVORY: Final = Ink((246, 242, 232))
BRASS: Final = Ink((216, 178, 100))
HORN: Final = Ink((74, 54, 40), 0.18)
HIDE: Final = Ink((150, 96, 56))
SOLE: Final = Ink((62, 48, 42))


def trace(path: str) -> Points:
    points = np.empty((0, 2))
    for command, numbers in re.findall(r"([MLQCZ])([^MLQCZ]*)", path):
        given = points[:1] if command == "Z" else np.array(numbers.split(), float).reshape(-1, 2)
        more = _BEZIER[command] @ np.vstack([points[-1:], given]) if command in _BEZIER else given
        points = np.vstack([points, more])
    return points


def along(path: str | Points, count: int) -> Points:
    """Evenly spaced points of a path, its ends included."""
    points = _points(path)
    walked = _walked(points)
    stops = np.linspace(0, walked[-1], count)
    return np.column_stack([np.interp(stops, walked, axis) for axis in points.T])


def oval(x: float, y: float, across: float, down: float | None = None) -> Points:
    turn = np.linspace(0, 2 * np.pi, 49 if across > 6 else 13)
    return np.column_stack([x + across * np.cos(turn), y + (down or across) * np.sin(turn)])


def whole(half: str) -> Points:
    """A path from the middle and back to it, closed by its mirror image."""
    points = trace(half)
    return np.vstack([points, points[::-1] * (-1, 1), points[:1]])


def _points(path: str | Points) -> Points:
    return trace(path) if isinstance(path, str) else path


def _walked(points: Points) -> Points:
    return np.concatenate([[0], np.hypot(*np.diff(points, axis=0).T).cumsum()])


@dataclass(frozen=True)
class Undyed:
    """A finished sketch. Its picture is `fixed + tone * cloth`."""

    fixed: Image.Image
    tone: Image.Image
    patterned: Image.Image
    cover: Image.Image
    alpha: Image.Image

    def dyed(self, cloth: Image.Image) -> Image.Image:
        picture = ImageChops.add(ImageChops.multiply(cloth, self.tone), self.fixed)
        picture.putalpha(self.alpha)
        return picture


class Sketch:
    """Each method draws on both sides of the middle when `both` is set."""

    def __init__(self) -> None:
        large = (SIZE[0] * FINE, SIZE[1] * FINE)
        # The fixed colour and the cloth's share; then what is covered and what is patterned.
        self._inks, self._areas = Image.new("CMYK", large), Image.new("RGB", large)
        self._light = Image.new("L", SIZE, _UNLIT)
        self._ink, self._area, self._lamp = map(ImageDraw.Draw, (self._inks, self._areas, self._light))
        self.place()

    def place(self, x: float = 0, y: float = 0, scale: float = 1, turn: float = 0, flip: bool = False) -> None:
        """Moves what is drawn next, scaling and turning it about the middle of the page."""
        cos, sin = np.cos(np.radians(turn)), np.sin(np.radians(turn))
        self._scale = scale
        self._matrix = scale * np.array([[cos, sin], [-sin, cos]]) * (-1 if flip else 1, 1)
        self._shift = np.array([SIZE[0] / 2 + x, SIZE[1] / 2 + y])

    def _placed(self, path: str | Points, both: bool) -> Iterator[Points]:
        points = _points(path) - (0, SIZE[1] / 2)
        for side in (1, -1) if both else (1,):
            yield (points * (side, 1)) @ self._matrix + self._shift

    def _paint(self, points: Points, ink: Ink, width: float = 0) -> None:
        flat = (points * FINE).ravel().tolist()
        fills = (*ink.fixed, round(255 * ink.cloth)), (255, 255 * ink.patterned, 0)
        for draw, fill in zip((self._ink, self._area), fills, strict=True):
            if width:
                thick = max(round(width * self._scale * FINE), 2)
                draw.line(flat, fill, thick, "curve" if thick > 7 else None)
            else:
                draw.polygon(flat, fill)

    def panel(self, path: str | Points, ink: Ink = CLOTH, both: bool = False, raised: bool = True) -> None:
        """A piece of cloth with a darker edge, which casts a shadow on what lies under it."""
        for points in self._placed(path, both):
            if raised:
                self._lamp.polygon(np.add(points, (0.8, 3)).ravel().tolist(), 92, 92, 1)
                self._lamp.polygon(np.add(points, (0, 0.5)).ravel().tolist(), _UNLIT + 2)
            self._paint(points, ink)
            self._paint(points, ink.times(0.72)._replace(patterned=False), 1)

    def line(self, path: str | Points, ink: Ink = SEAM, width: float = 1, both: bool = False) -> None:
        for points in self._placed(path, both):
            self._paint(points, ink, width)

    def strap(self, path: str | Points, ink: Ink, width: float, both: bool = False) -> None:
        """A band of even width."""
        points = along(path, 60)
        side = _normals(points) * width / 2
        self.panel(np.vstack([points + side, (points - side)[::-1], (points + side)[:1]]), ink, both, width > 4)

    def stitch(self, path: str | Points, ink: Ink = SEAM, both: bool = False) -> None:
        points = _points(path)
        for dashes in self._placed(along(points, 2 * int(_walked(points)[-1] / 5.5) + 2), both):
            for dash in dashes.reshape(-1, 2, 2):
                self._paint(dash, ink, 0.9)

    def ribs(self, start: str, end: str, count: int, ink: Ink = FAINT, both: bool = False) -> None:
        """Lines from one path across to another."""
        for ends in np.stack([along(start, count + 2), along(end, count + 2)], axis=1)[1:-1]:
            self.line(ends, ink, 1, both)

    def fold(self, path: str | Points, width: float = 5, light: int = -20, both: bool = False) -> None:
        """A soft shadow, or a sheen, that tapers to both ends."""
        for points in self._placed(along(path, 16), both):
            side = _normals(points) * np.sin(np.linspace(0, np.pi, 16))[:, None] * width * self._scale / 2
            self._lamp.polygon(np.vstack([points + side, (points - side)[::-1]]).ravel().tolist(), _UNLIT + light)

    def buttons(self, path: str, count: int, ink: Ink = IVORY, radius: float = 2.6, both: bool = False) -> None:
        for x, y in along(path, count):
            self.panel(oval(x, y, radius), ink, both, raised=radius > 3)

    def finish(self) -> Undyed:
        inks = np.asarray(self._inks.reduce(FINE)).transpose(2, 0, 1).astype(np.float32, order="C")
        cover, patterned, _ = self._areas.reduce(FINE).split()
        soft = cover.reduce(4).filter(ImageFilter.GaussianBlur(2)).resize(SIZE, Image.Resampling.BILINEAR)
        height, covered = (np.asarray(image, np.float32) / 255 for image in (soft, cover))
        # Lit from the upper left, as if the cloth were a low cushion.
        light = np.asarray(self._light.filter(ImageFilter.GaussianBlur(1.7)), np.float32) / _UNLIT - 1
        light += 0.10 * (height - 1) + 0.11 * (np.roll(height, (-2, -4), (0, 1)) - height)
        alpha = covered + (1 - covered) * 0.2 * np.roll(height, (5, 1), (0, 1))
        inks *= 1 + np.minimum(light, 0) * 0.8
        sheen = np.maximum(light, 0) * 0.8
        inks *= 1 - sheen
        inks[:3] += 255 * sheen * covered
        *fixed, tone = (_grey(band / np.maximum(alpha, 1e-3)) for band in inks)
        return Undyed(Image.merge("RGB", fixed), tone.convert("RGB"), patterned, cover, _grey(alpha * 255))


def _grey(values: NDArray[np.floating]) -> Image.Image:
    return Image.fromarray(values.clip(0, 255).astype(np.uint8))


def _normals(points: Points) -> Points:
    heading = np.gradient(points, axis=0)
    normals: Points = heading[:, ::-1] * (1, -1) / np.hypot(*heading.T)[:, None]
    return normals
