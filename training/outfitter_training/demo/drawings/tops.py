"""Shirts, T-shirts and knitwear."""

import numpy as np

from outfitter_training.demo.drawings import parts
from outfitter_training.demo.sketch import FAINT, HORN, INSIDE, IVORY, TRIM, Sketch, whole

_SHIRT_TAIL = "C70 220 72 270 75 308 C56 310 48 338 0 338"
_BLOUSED = "C72 220 80 280 68 304 Q36 308 0 308"


def _jersey(s: Sketch) -> None:
    parts.back_of_neck(s)
    parts.torso(s)
    parts.crew_neck(s)
    s.stitch("M-74 313 Q0 325 74 313")


def tee(s: Sketch) -> None:
    parts.short_sleeves(s)
    _jersey(s)


def pocket_tee(s: Sketch) -> None:
    tee(s)
    parts.patch_pocket(s, 22, 134)


def long_tee(s: Sketch) -> None:
    parts.long_sleeves(s)
    _jersey(s)


def polo(s: Sketch) -> None:
    parts.short_sleeves(s)
    s.panel("M128 156 L132 164 Q112 181 88 187 L84 178 Q108 172 128 156 Z", TRIM, both=True)
    parts.back_of_neck(s)
    parts.torso(s)
    s.stitch("M-74 313 Q0 325 74 313")
    parts.placket(s, 156, 2)
    parts.collar(s, TRIM)


def _shirt_front(s: Sketch, hem: str, length: int) -> None:
    parts.back_of_neck(s)
    parts.torso(s, hem)
    s.line("M34 84 L71 99", both=True)
    parts.placket(s, length, 7)
    parts.patch_pocket(s, 24, 138)
    parts.collar(s)


def shirt(s: Sketch) -> None:
    parts.long_sleeves(s, "buttoned")
    _shirt_front(s, _SHIRT_TAIL, 338)


def short_shirt(s: Sketch) -> None:
    parts.short_sleeves(s)
    _shirt_front(s, "C74 220 77 270 78 318 Q38 322 0 322", 322)


def blouse(s: Sketch) -> None:
    s.panel("M106 292 L126 289 L128 320 L109 323 Z", both=True)
    s.panel("M70 88 C100 84 106 130 117 180 C128 226 152 280 127 296 L106 299 C84 280 84 215 62 160 Z", both=True)
    for crease in ("M104 226 Q104 270 112 297", "M122 230 Q132 270 121 295", "M78 140 Q90 180 94 230"):
        s.fold(crease, 6, -24, both=True)
    s.fold("M92 104 Q112 180 118 280", 8, 16, both=True)
    parts.back_of_neck(s)
    parts.torso(s, "C60 220 68 270 76 312 Q44 332 0 332")
    s.fold("M40 84 Q46 120 42 160", 5, both=True)
    s.buttons("M0 180 L0 310", 5, radius=2.2)
    s.panel(whole("M0 90 Q22 86 27 62 L34 70 Q30 100 0 102"))
    parts.bow(s, 0, 100, 84)


def cami(s: Sketch) -> None:
    s.strap("M42 140 Q46 100 44 70 Q38 100 32 152", TRIM, 3, both=True)
    s.panel(whole("M0 156 Q30 156 54 160 L60 200 L0 200"), INSIDE)
    s.panel(whole("M0 176 Q26 158 42 130 Q50 158 68 168 C62 220 72 270 80 318 Q40 332 0 332"))
    s.stitch("M0 182 Q27 165 41 140 Q50 163 67 174", both=True)
    s.fold("M48 190 Q38 260 50 326", 10, both=True)
    s.fold("M-22 190 Q-30 260 -24 328", 14, 16)
    s.fold("M8 230 Q4 280 12 330", 8, -14)


def _knit(s: Sketch, neck: str = "M0 99 Q26 98 30 70", depth: int = 104) -> None:
    parts.long_sleeves(s, "ribbed")
    parts.back_of_neck(s, depth)
    s.panel(whole("M0 300 L68 298 L66 326 Q34 330 0 330"), TRIM)
    s.ribs("M-68 298 L68 298", "M-66 326 Q0 333 66 326", 34)
    parts.torso(s, _BLOUSED, neck)


def sweater(s: Sketch) -> None:
    _knit(s)
    parts.crew_neck(s)


def cable_sweater(s: Sketch) -> None:
    _knit(s)
    for x, top in ((0, 108), (38, 92)):
        y = np.linspace(top, 302, 120)
        for side in (1, -1):
            strand = np.column_stack([x + side * 8 * np.sin((302 - y) / 8.5), y])
            s.strap(strand, TRIM._replace(cloth=1), 6, both=x > 0)
    for x in (17, 21, 55, 59):
        s.line(f"M{x} 102 L{x} 304", FAINT, 1.3, both=True)
    parts.crew_neck(s)


def roll_neck(s: Sketch) -> None:
    _knit(s)
    parts.high_neck(s)


def cardigan(s: Sketch) -> None:
    _knit(s, "M0 180 Q20 130 30 70", 182)
    s.panel(whole("M0 72 Q16 72 28 67 L27 75 Q16 80 0 80"), TRIM.times(0.86), raised=False)
    s.strap("M30 69 Q22 130 0 180", TRIM, 11)
    s.strap("M-30 69 Q-22 130 0 180 L0 330", TRIM, 12)
    s.buttons("M0 188 L0 316", 5, HORN, 3.6)
    s.panel("M24 244 L58 244 L58 284 Q41 288 24 284 Z", both=True)
    s.ribs("M24 244 L58 244", "M24 252 L58 252", 8, both=True)


def hoodie(s: Sketch) -> None:
    s.place(y=10)
    _knit(s)
    s.panel(whole("M0 226 L36 226 Q40 256 56 266 L52 296 L0 298"))
    s.stitch("M31 227 Q35 258 54 272", both=True)
    s.panel(whole("M0 30 C30 30 50 50 52 80 Q44 108 0 118"))
    s.panel(whole("M0 46 C20 46 34 56 34 72 Q24 98 0 110"), INSIDE)
    s.line("M0 47 L0 108", INSIDE.times(0.8))
    s.stitch("M0 40 C24 40 41 54 40 74 Q30 102 2 115", both=True)
    s.strap("M13 108 Q19 140 15 174", IVORY, 3, both=True)
