"""Dresses."""

from outfitter_training.demo.drawings import parts
from outfitter_training.demo.sketch import CLOTH, INSIDE, TRIM, Sketch, along, whole

_TO_WAIST = "Q60 200 54 232 L0 234"


def _full_skirt(s: Sketch) -> None:
    """Shrinks the page, so that a bodice the size of a top fits above the skirt."""
    s.place(y=-70, scale=0.74)
    s.panel(whole("M0 226 L54 226 C88 300 114 410 134 510 Q112 530 86 524 Q62 542 34 533 Q16 540 0 539"))
    for crease in ("M40 240 Q72 380 88 526", "M16 250 Q28 400 35 534"):
        s.fold(crease, 13, -22, both=True)
    s.fold("M28 260 Q50 400 60 530", 14, 11, both=True)


def wrap_dress(s: Sketch) -> None:
    _full_skirt(s)
    s.line("M34 234 C40 340 20 460 -34 533")
    parts.short_sleeves(s)
    parts.back_of_neck(s, 170)
    s.panel(whole(f"M0 166 L30 70 L73 89 Q66 130 70 166 {_TO_WAIST}"))
    s.strap("M30 71 Q20 130 0 166", CLOTH, 7)
    s.strap("M-30 71 Q-14 170 42 226", CLOTH, 7)
    s.fold("M-54 160 Q-20 206 26 222", 7)
    s.strap("M-55 228 Q0 236 55 228", TRIM, 14)
    parts.bow(s, 38, 231, 100, TRIM)


def shirt_dress(s: Sketch) -> None:
    _full_skirt(s)
    parts.short_sleeves(s)
    parts.back_of_neck(s)
    s.panel(whole(f"M0 99 Q26 98 30 70 L73 89 Q66 130 70 166 {_TO_WAIST}"))
    s.fold("M44 180 L34 228", 7, both=True)
    parts.placket(s, 538, 11)
    parts.patch_pocket(s, 22, 134, both=True)
    parts.collar(s)
    s.strap("M-55 228 Q0 236 55 228", TRIM, 14)
    parts.bow(s, -14, 232, 84, TRIM)


def slip_dress(s: Sketch) -> None:
    s.strap("M27 78 Q30 50 29 26 Q24 54 20 90", TRIM, 2.4, both=True)
    s.panel(whole("M0 92 Q20 92 36 96 L38 120 L0 120"), INSIDE)
    s.panel(whole("M0 108 Q18 94 27 72 Q34 94 46 102 C44 130 36 146 38 166 C52 210 54 280 74 366 Q38 380 0 377"))
    s.line("M0 126 Q22 134 42 122", both=True)
    s.fold("M30 170 Q20 270 42 374", 9)
    s.fold("M-34 220 Q-34 300 -46 372", 9)
    s.fold("M0 250 Q-6 320 -2 376", 8, -16)
    s.fold("M-14 136 Q-26 240 -22 370", 13, 22)
    s.fold("M34 200 Q40 290 58 368", 7, 16)


def sundress(s: Sketch) -> None:
    for top, bottom, narrow, wide in ((284, 360, 84, 112), (212, 286, 60, 88), (146, 214, 38, 64)):
        hem = f"{wide} {bottom} Q{wide / 2} {bottom + 16} 0 {bottom + 15}"
        s.panel(whole(f"M0 {top} L{narrow} {top} Q{wide - 6} {top + 34} {hem}"))
        for x, y in along(f"M{4 - narrow} {top + 2} Q0 {top + 20} {narrow - 4} {top + 2}", narrow // 6):
            s.fold(f"M{x} {y - 4} L{x * wide / narrow} {y + 64}", 4, -18)
    s.strap("M28 82 L31 30", CLOTH, 9, both=True)
    s.panel(whole("M0 84 Q20 84 36 76 Q38 90 45 96 Q42 124 38 150 Q20 156 0 156"))
    s.line("M22 84 Q25 116 19 154", both=True)
    s.buttons("M0 94 L0 146", 4, radius=2.3)


def knit_dress(s: Sketch) -> None:
    s.place(y=-60, scale=0.72)
    parts.long_sleeves(s, "ribbed")
    parts.torso(s, "Q56 206 56 236 C76 300 70 420 66 524 Q34 530 0 530")
    for x in range(4, 56, 8):
        s.line(
            f"M{x} 96 Q{x * 1.1} 170 {x * 0.96} 236 C{x * 1.3} 300 {x * 1.2} 420 {x * 1.16} 526",
            CLOTH.times(0.88),
            both=True,
        )
    parts.high_neck(s)
