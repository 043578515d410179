"""Sleeves, necks and the like, which tops, dresses and coats share. The shoulders are at a height of 90."""

from outfitter_training.demo.sketch import CLOTH, INSIDE, IVORY, SEAM, TRIM, Ink, Sketch, whole


def long_sleeves(s: Sketch, cuff: str = "plain") -> None:
    if cuff != "plain":
        s.panel("M105 296 L129 292 L131 320 L108 324 Z", TRIM if cuff == "ribbed" else CLOTH, both=True)
    if cuff == "ribbed":
        s.ribs("M105 296 L129 292", "M108 324 L131 320", 6, both=True)
    elif cuff == "buttoned":
        s.buttons("M124 309 L124 310", 1, radius=2, both=True)
    end = "C120 220 129 275 133 316 L104 321" if cuff == "plain" else "C121 220 137 278 130 297 L104 302"
    s.panel(f"M72 89 C96 96 104 130 112 175 {end} C93 268 84 215 64 160 Z", both=True)
    s.fold("M80 150 Q92 200 104 250", 8, both=True)
    s.fold("M94 214 Q106 214 116 204", 4, both=True)
    s.fold("M112 262 L117 298", 4, both=True)
    s.fold("M90 108 Q106 160 116 226", 7, 12, both=True)


def short_sleeves(s: Sketch) -> None:
    s.panel("M72 89 C96 97 114 130 132 163 Q112 180 88 186 L64 150 Z", both=True)
    s.stitch("M128 157 Q109 173 85 179", both=True)
    s.fold("M76 134 Q88 152 98 176", 8, both=True)
    s.fold("M88 104 Q106 124 118 154", 6, 10, both=True)


def back_of_neck(s: Sketch, depth: int = 104) -> None:
    s.panel(whole(f"M0 74 Q18 74 30 69 L34 {depth} L0 {depth}"), INSIDE)
    s.panel("M-7 83 L7 83 L7 89 L-7 89 Z", IVORY.times(0.9), raised=False)


def torso(s: Sketch, hem: str = "C70 220 73 270 75 320 Q38 326 0 326", neck: str = "M0 99 Q26 98 30 70") -> None:
    s.panel(whole(f"{neck} L73 89 Q66 130 72 168 {hem}"))
    s.fold("M69 160 Q56 190 52 226", 7, -15, both=True)
    s.fold("M-58 232 Q-46 268 -50 304", 8, -13)
    s.fold("M44 224 Q32 264 38 304", 9, -13)
    s.fold("M-34 116 Q-42 170 -30 260", 24, 6)


def crew_neck(s: Sketch) -> None:
    s.panel(whole("M0 72 Q16 72 28 67 L27 74 Q16 79 0 79"), TRIM.times(0.86), raised=False)
    s.panel(whole("M0 95 Q23 94 27 67 L35 71 Q30 103 0 104"), TRIM)
    s.ribs("M0 95 Q23 94 27 67", "M0 104 Q30 103 35 71", 10, both=True)


def high_neck(s: Sketch) -> None:
    s.panel(whole("M0 48 Q20 48 27 45 Q31 62 33 82 Q20 95 0 95"), TRIM)
    s.ribs("M-27 47 Q0 55 27 47", "M-33 82 Q0 107 33 82", 14)
    s.panel(whole("M0 41 Q22 41 27 45 Q20 53 0 53"), INSIDE, raised=False)


def collar(s: Sketch, ink: Ink = CLOTH) -> None:
    s.panel(whole("M0 60 Q16 60 26 58 L28 74 Q14 72 0 73"), ink.times(0.88), raised=False)
    s.panel("M26 58 Q22 82 0 96 Q12 104 24 117 Q38 94 37 72 Z", ink, both=True)


def placket(s: Sketch, end: int, buttons: int, ink: Ink = IVORY) -> None:
    s.panel(f"M-6 96 L6 96 L6 {end} L-6 {end} Z")
    s.buttons(f"M0 112 L0 {end - 16}", buttons, ink)


def patch_pocket(s: Sketch, x: int, y: int, both: bool = False) -> None:
    s.panel(f"M{x} {y} L{x + 30} {y} L{x + 30} {y + 30} L{x + 15} {y + 36} L{x} {y + 30} Z", both=both)
    s.stitch(f"M{x} {y + 6} L{x + 30} {y + 6}", SEAM, both)


def bow(s: Sketch, x: int, y: int, tails: int, ink: Ink = CLOTH) -> None:
    for side in (-1, 1):
        near, far = x + side * 8, x + side * 22
        s.panel(f"M{x} {y} Q{near} {y + 30} {near} {y + tails} L{far} {y + tails - 9} Q{far} {y + 30} {x} {y} Z", ink)
        s.panel(f"M{x} {y} C{x + side * 38} {y - 22} {x + side * 42} {y + 26} {x} {y} Z", ink)
        s.fold(f"M{x} {y} L{x + side * 24} {y + 2}", 4, -36)
    s.buttons(f"M{x} {y} L{x} {y + 1}", 1, ink, 5)
