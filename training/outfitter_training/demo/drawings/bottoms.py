"""Trousers, jeans, shorts and skirts."""

from outfitter_training.demo.drawings import parts
from outfitter_training.demo.sketch import (
    BRASS,
    CLOTH,
    FAINT,
    HORN,
    INSIDE,
    IVORY,
    PALE,
    SEAM,
    THREAD,
    TRIM,
    Ink,
    Sketch,
    along,
    whole,
)

_STRAIGHT = "C68 190 68 280 67 368 L21 370 Q12 250 0 146"
_TAPERED = "C68 190 64 280 59 366 L24 368 Q14 250 0 146"
_SHORT = "Q72 150 77 192 Q44 204 10 202 L0 146"


def _legs(s: Sketch, leg: str, long: bool = True) -> None:
    s.panel(whole("M0 30 Q30 30 51 33 L50 46 L0 50"), INSIDE)
    s.panel(whole(f"M0 48 L52 44 Q63 76 66 112 {leg}"))
    s.line("M0 50 L0 146")
    s.fold("M3 140 Q20 132 42 132", 4, both=True)
    s.fold("M5 150 Q20 152 34 162", 4, -14, both=True)
    if long:
        s.fold("M12 160 Q24 260 28 356", 8, -16, both=True)
        s.fold("M38 110 Q42 190 42 290", 22, 9, both=True)


def _waistband(s: Sketch, button: Ink, thread: Ink = SEAM) -> None:
    s.stitch("M12 54 L12 104 Q11 116 0 120", thread)
    s.panel(whole("M0 39 Q30 39 51 33 L53 46 Q30 53 0 53"))
    s.strap("M29 36 L30 54", CLOTH, 4.5, both=True)
    s.buttons("M2 46 L2 47", 1, button, 3.1)


def _tailored(s: Sketch, leg: str, long: bool = True) -> None:
    _legs(s, leg, long)
    s.line("M43 50 Q48 78 62 94", both=True)
    _waistband(s, HORN)


def trousers(s: Sketch) -> None:
    _tailored(s, _STRAIGHT)
    s.line("M33 70 L44 368", FAINT, both=True)
    s.fold("M36 70 L47 368", 4, -14, both=True)


def wide_trousers(s: Sketch) -> None:
    _tailored(s, "C74 190 86 280 94 366 Q52 374 10 370 Q6 250 0 146")
    s.line("M24 54 L28 104", both=True)
    s.fold("M26 56 Q40 220 50 372", 8, both=True)
    s.fold("M56 170 Q68 270 74 370", 8, -14, both=True)


def chinos(s: Sketch) -> None:
    _tailored(s, _TAPERED)
    s.panel("M22 354 L61 352 L60 367 L23 369 Z", both=True)


def _five_pocket(s: Sketch, leg: str) -> None:
    _legs(s, leg)
    s.line("M27 52 Q30 80 60 80", both=True)
    s.stitch("M23 53 Q26 85 61 84", THREAD, both=True)
    s.stitch("M-52 58 L-38 60 L-39 72", THREAD)
    s.stitch("M4 146 Q15 240 23 340", THREAD, both=True)
    s.fold("M38 120 Q41 180 41 250", 26, 18, both=True)
    s.fold("M24 258 Q40 264 58 256", 4, -14, both=True)
    s.buttons("M57 77 L57 78", 1, BRASS, 1.7, both=True)
    _waistband(s, BRASS, THREAD)


def jeans(s: Sketch) -> None:
    _five_pocket(s, _STRAIGHT)
    s.stitch("M21 363 L67 361", THREAD, both=True)


def flared_jeans(s: Sketch) -> None:
    _five_pocket(s, "C66 170 58 220 60 254 Q66 314 82 366 Q46 375 10 370 Q20 300 17 250 Q12 190 0 146")


def cuffed_jeans(s: Sketch) -> None:
    _five_pocket(s, _TAPERED)
    s.panel("M21 348 L62 346 L61 367 L22 369 Z", PALE, both=True)


def _drawcord(s: Sketch) -> None:
    s.line("M48 56 L58 96", both=True)
    s.panel(whole("M0 38 Q30 38 51 33 L53 50 Q30 56 0 56"), TRIM)
    s.ribs("M0 38 Q30 38 51 33", "M0 56 Q30 56 53 50", 12, both=True)
    s.strap("M4 47 Q13 70 9 96", IVORY, 2.6, both=True)


def joggers(s: Sketch) -> None:
    s.panel("M26 340 L56 339 L54 369 L29 370 Z", TRIM, both=True)
    s.ribs("M26 340 L56 339", "M29 370 L54 369", 7, both=True)
    _legs(s, "C72 190 70 320 57 346 L26 347 C14 320 10 220 0 146")
    _drawcord(s)


def shorts(s: Sketch) -> None:
    s.place(y=122, scale=1.45)
    _tailored(s, _SHORT, long=False)
    s.panel("M8 190 Q44 192 76 180 L78 193 Q44 205 10 203 Z", both=True)


def track_shorts(s: Sketch) -> None:
    s.place(y=130, scale=1.45)
    _legs(s, "Q72 140 74 160 Q70 186 8 182 L0 146", long=False)
    s.line("M50 52 Q66 110 71 159 Q66 182 9 179", IVORY, 2.4, both=True)
    _drawcord(s)


def pleated_skirt(s: Sketch) -> None:
    waist, hem = along("M-45 70 Q0 78 45 70", 19), along("M-118 326 Q0 370 118 326", 19)
    for pleat in range(18):
        (a, b), (c, d), (e, f), (g, h) = waist[pleat], waist[pleat + 1], hem[pleat + 1], hem[pleat]
        s.panel(f"M{a} {b} L{c} {d} L{e} {f - 2} L{g} {h + 2} Z", raised=False)
        s.fold(f"M{c} {d} L{e - 2} {f}", 4, -22)
        s.fold(f"M{a} {b} L{g + 4} {h}", 4, 10)
    s.panel(whole("M0 52 Q24 52 44 55 L40 66 L0 68"), INSIDE)
    s.panel(whole("M0 60 Q24 60 44 55 L46 72 Q24 78 0 78"), TRIM)


def button_skirt(s: Sketch) -> None:
    s.panel(whole("M0 92 Q30 92 55 96 L52 110 L0 112"), INSIDE)
    s.panel(whole("M0 112 L56 110 C76 160 90 230 102 296 Q52 312 0 312"))
    s.fold("M52 196 Q60 250 66 304", 11, both=True)
    s.fold("M-26 130 Q-34 220 -34 304", 16, 8)
    s.stitch("M0 304 Q52 304 100 289", both=True)
    s.panel("M-8 114 L8 114 L8 312 L-8 312 Z")
    parts.patch_pocket(s, 30, 150, both=True)
    s.panel(whole("M0 102 Q30 102 55 96 L58 113 Q30 120 0 120"))
    s.buttons("M0 111 L0 290", 6, HORN, 4)
