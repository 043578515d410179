"""Shoes, in pairs: from the side, or from above if they are flat."""

from collections.abc import Callable
from functools import wraps

from outfitter_training.demo.sketch import (
    BRASS,
    CLOTH,
    HIDE,
    INSIDE,
    IVORY,
    PALE,
    SEAM,
    SOLE,
    TRIM,
    Ink,
    Sketch,
    along,
    oval,
)

_Drawing = Callable[[Sketch], None]
_LINING = Ink((222, 196, 160))
_GUM = Ink((196, 146, 88))


def _pair(*places: tuple[float, float, float, float, bool]) -> Callable[[_Drawing], _Drawing]:
    def twice(one: _Drawing) -> _Drawing:
        @wraps(one)
        def both(s: Sketch) -> None:
            for place in places:
                s.place(*place)
                one(s)

        return both

    return twice


_stacked = _pair((12, -68, 1, 0, False), (-8, 52, 1, 0, False))
_staggered = _pair((22, -12, 0.92, 0, False), (-16, 26, 0.98, 0, False))
_from_above = _pair((58, 0, 1, 3, False), (-58, 0, 1, 3, True))


def _laces(s: Sketch, path: str, count: int, ink: Ink) -> None:
    for x, y in along(path, count):
        s.panel(oval(x - 6, y + 12, 2.2), INSIDE, raised=False)
        s.strap(f"M{x - 6} {y + 12} L{x + 3} {y - 2}", ink, 3.6)


def _trainer(s: Sketch, sole: Ink) -> None:
    s.panel("M-112 170 L-24 160 L-30 196 L-100 196 Z", INSIDE)
    s.panel("M-40 176 Q-34 148 -18 150 L12 176 L-20 190 Z")
    s.panel("M-124 238 C-130 210 -122 184 -116 164 C-96 160 -88 186 -62 184 Q-40 182 -26 162 C10 180 44 196 84 202 "
            "C116 206 128 220 127 238 Z")  # fmt: skip
    s.panel("M-116 164 Q-104 162 -94 172 Q-100 190 -123 194 Z", PALE)
    s.line("M-124 204 Q-86 202 -76 238")
    s.line("M78 202 Q60 216 64 238")
    s.stitch("M83 203 Q65 217 69 238")
    s.stitch("M-38 180 Q-4 200 40 212 L48 196")
    s.fold("M70 206 Q104 208 120 222", 7, 18)
    _laces(s, "M-16 168 Q10 181 38 191", 5, IVORY)
    s.panel("M-126 232 Q0 240 128 231 Q133 246 122 253 Q0 260 -120 256 Q-130 250 -126 232 Z", sole)
    s.stitch("M-124 240 Q0 247 127 238", sole.times(0.75))


@_stacked
def trainers(s: Sketch) -> None:
    _trainer(s, IVORY)
    s.buttons("M-48 214 L4 222", 5, SEAM, 1.2)


@_stacked
def runners(s: Sketch) -> None:
    _trainer(s, _GUM)
    s.panel("M-52 196 L-38 194 L-56 236 L-70 236 Z", IVORY)
    s.panel("M-26 198 L-13 203 L-28 238 L-43 237 Z", IVORY)
    s.strap("M-126 234 Q0 242 128 233", IVORY, 6)


def _welt(s: Sketch, y: int) -> None:
    s.panel(f"M-120 {y} L-62 {y} L-63 {y + 22} L-117 {y + 22} Z", SOLE)
    s.line(f"M-119 {y + 13} L-63 {y + 13}", HIDE.times(0.7))
    s.strap(f"M-122 {y + 1} L-62 {y + 3} C-20 {y + 6} 20 {y + 26} 129 {y + 10}", SOLE, 8)


def _low_shoe(s: Sketch) -> None:
    s.panel("M-114 180 Q-60 176 -14 172 L-20 204 L-104 204 Z", _LINING.times(0.8))
    s.panel("M-119 234 C-126 214 -121 194 -115 179 Q-70 200 -40 190 L-14 168 C16 186 50 204 90 210 "
            "C116 214 127 226 125 243 C20 258 -20 240 -62 236 Z")  # fmt: skip
    s.fold("M30 202 Q80 216 116 224", 9, 30)
    s.fold("M-112 196 Q-114 212 -110 226", 7, 22)
    _welt(s, 233)


@_stacked
def loafers(s: Sketch) -> None:
    _low_shoe(s)
    s.line("M8 200 Q60 226 116 221", SEAM, 1.6)
    s.stitch("M8 204 Q60 230 119 225", PALE)
    s.stitch("M-117 187 Q-70 207 -30 196", PALE)
    s.panel("M-4 173 L18 186 Q6 204 -8 216 L-28 208 Q-14 194 -4 173 Z", TRIM)
    s.line("M5 186 L-3 198", INSIDE.times(0.7), 3)


@_stacked
def derbies(s: Sketch) -> None:
    _low_shoe(s)
    s.line("M26 190 Q16 214 -30 238")
    s.stitch("M22 189 Q12 211 -36 237", PALE)
    s.line("M82 209 Q68 226 72 246")
    s.stitch("M86 210 Q72 227 76 246", PALE)
    _laces(s, "M-10 172 L16 186", 4, SOLE)


@_staggered
def chelsea_boots(s: Sketch) -> None:
    s.strap("M-104 116 L-110 92", SOLE, 8)
    s.panel("M-110 110 Q-66 100 -26 106 L-30 124 L-106 124 Z", INSIDE)
    s.panel("M-119 262 C-128 224 -106 190 -111 111 Q-66 120 -25 106 C-26 160 -16 200 40 222 C70 234 126 230 125 271 "
            "C20 286 -20 268 -62 264 Z")  # fmt: skip
    s.panel("M-90 114 Q-68 116 -46 112 L-50 184 Q-68 212 -86 184 Z", Ink((22, 20, 20), 0.4), raised=False)
    s.ribs("M-90 116 L-46 114", "M-84 190 L-52 190", 8, Ink((26, 24, 24), 0.5))
    s.stitch("M-95 115 L-91 186 Q-68 220 -45 186 L-41 112", PALE)
    s.fold("M-30 160 C-16 220 50 230 112 250", 10, 26)
    _welt(s, 261)


@_staggered
def heeled_boots(s: Sketch) -> None:
    s.panel("M-108 226 L-62 244 L-68 304 L-98 304 Z", SOLE)
    s.panel("M-96 80 Q-56 70 -20 78 L-24 96 L-92 96 Z", INSIDE)
    s.panel("M-108 230 C-120 196 -90 160 -97 80 Q-56 92 -19 78 C-26 150 -20 200 30 246 C60 268 112 268 124 296 "
            "Q60 304 20 300 C-16 294 -30 252 -64 244 Z")  # fmt: skip
    s.strap("M-108 231 L-64 245 C-30 253 -16 295 20 301 Q60 305 125 297", SOLE, 5)
    s.line("M-58 87 Q-60 160 -54 220", SEAM, 2.6)
    s.strap("M-58 92 L-58 108", BRASS, 4)
    s.fold("M-32 120 C-30 220 30 262 100 284", 11, 26)


@_pair((14, -62, 0.96, 0, False), (-10, 62, 0.96, 0, False))
def pumps(s: Sketch) -> None:
    s.panel("M-112 168 L-76 188 Q-94 206 -94 272 L-102 272 Q-102 210 -112 168 Z", CLOTH.times(0.85))
    s.panel("M-102 126 C-60 140 -10 200 56 226 L30 250 L-90 170 Z", _LINING)
    s.panel("M-102 124 C-76 156 -30 200 0 226 Q26 242 56 224 Q100 244 128 266 Q70 274 26 271 "
            "C-16 266 -40 200 -108 180 Q-122 152 -102 124 Z")  # fmt: skip
    s.line("M-80 190 C-36 214 -12 267 26 272 Q70 275 128 267", SOLE, 2.6)
    s.fold("M44 240 Q80 244 112 260", 8, 24)
    s.fold("M-104 144 Q-100 168 -70 178", 8, 20)


_FOOT = (
    "M-12 62 C24 60 46 110 44 166 C42 220 32 250 32 296 C32 346 -30 346 -30 296 "
    "C-28 250 -24 230 -36 180 C-48 130 -42 64 -12 62 Z"
)


@_from_above
def ballet_flats(s: Sketch) -> None:
    s.panel(_FOOT)
    opening = (
        "M0 132 C34 132 35 170 32 200 C28 240 25 260 25 296 C24 334 -22 334 -23 296 "
        "C-22 250 -16 230 -26 186 C-32 156 -28 132 0 132 Z"
    )
    s.panel(opening, _LINING, raised=False)
    s.fold("M26 150 Q22 230 18 316", 10, -30)
    s.line(opening, SEAM, 2.6)
    s.panel("M-7 266 L9 266 L9 296 L-7 296 Z", IVORY, raised=False)
    s.fold("M-16 74 Q-32 96 -30 130", 10, 24)
    s.strap("M14 146 L0 129 C30 106 30 138 0 129", PALE, 2.4, both=True)


@_from_above
def sandals(s: Sketch) -> None:
    s.panel(_FOOT, _LINING)
    s.line(_FOOT, HIDE, 3)
    s.fold("M0 268 L1 326", 34, -14)
    s.strap("M-44 122 Q4 140 45 186", CLOTH, 24)
    s.strap("M43 126 Q0 140 -38 186", CLOTH, 24)
    s.stitch("M39 119 Q-4 133 -42 178", PALE)
    s.strap("M-30 252 Q2 236 37 252", CLOTH, 12)
    s.line("M14 237 L27 240 L24 257 L11 254 Z", BRASS, 2.4)
