"""Hats, scarves, belts, jewellery and the like."""

import numpy as np

from outfitter_training.demo.sketch import (
    BRASS,
    CLOTH,
    FAINT,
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
    whole,
)


def beanie(s: Sketch) -> None:
    s.panel(whole("M0 104 C56 104 82 160 82 240 L0 244"))
    for x in range(4, 80, 9):
        s.line(f"M{x * 0.15} 106 C{x * 0.75} 112 {x} 170 {x} 240", FAINT, 1.4, both=True)
    s.fold("M-24 118 Q-56 160 -54 226", 22, 10)
    s.panel(whole("M0 226 Q50 226 84 232 Q90 262 85 292 Q46 300 0 300"))
    s.ribs("M-86 232 Q0 221 86 232", "M-87 292 Q0 307 87 292", 26, SEAM.times(1.1))
    s.panel("M34 252 L58 253 L58 275 L34 275 Z", IVORY)


def straw_hat(s: Sketch) -> None:
    s.panel(oval(0, 228, 136, 54))
    for ring in range(76, 134, 8):
        s.line(oval(0, 228, ring, ring * 0.39), FAINT)
    s.panel(whole("M0 134 Q24 122 46 130 Q66 150 70 224 Q44 248 0 248"))
    for y in range(146, 200, 9):
        s.line(f"M{-26 - y * 0.2} {y} Q0 {y + 24} {26 + y * 0.2} {y}", FAINT)
    s.fold("M-34 138 Q0 152 34 138", 10, -26)
    s.panel(whole("M0 224 Q42 224 68 202 L71 225 Q44 249 0 249"), SOLE)


def cap(s: Sketch) -> None:
    s.panel(oval(0, 117, 8, 5), TRIM)
    s.panel(whole("M0 118 C62 118 90 166 88 234 L0 230"))
    s.line("M0 118 L0 222")
    s.line("M2 118 C42 130 60 176 60 226", both=True)
    s.buttons("M28 158 L28 159", 1, INSIDE, 2.4, both=True)
    s.fold("M-22 130 Q-54 160 -56 210", 18, 12)
    s.panel(whole("M0 214 Q56 214 88 230 Q106 262 102 292 C70 284 50 268 0 268"))
    for inset in (8, 16):
        s.stitch(f"M0 {268 - inset} C50 {268 - inset} 70 {282 - inset} {102 - inset / 2} {291 - inset}", both=True)


def scarf(s: Sketch) -> None:
    s.panel(whole("M0 44 Q50 44 62 70 L50 110 L0 110"), CLOTH.times(0.78))
    for left, end in ((4, 312), (-62, 342)):
        for x, y in along(f"M{left + 2} {end} L{left + 58} {end}", 12):
            s.strap(f"M{x} {y - 2} Q{x + 2} {y + 10} {x - 1} {y + 22}", TRIM, 2.8)
        s.panel(
            f"M{left + 10} 120 L{left + 50} 120 Q{left + 60} 220 {left + 60} {end} "
            f"L{left} {end} Q{left} 220 {left + 10} 120 Z"
        )
        s.fold(f"M{left + 30} 150 Q{left + 24} 230 {left + 30} {end}", 9)
    s.panel(whole("M0 102 C30 102 50 84 50 56 C80 66 82 108 62 132 Q40 160 0 160"))
    s.fold("M-64 84 C-50 136 50 136 64 84", 7, -26)
    s.fold("M-60 116 C-30 154 30 154 60 116", 6, -20)


def belt(s: Sketch) -> None:
    s.panel(whole("M0 146 C70 146 122 160 122 184 L122 212 C122 188 70 174 0 174"), INSIDE)
    s.panel(whole("M0 222 C70 222 122 208 122 184 L122 212 C122 238 70 252 0 252"))
    s.stitch("M0 226 C70 226 116 213 121 194", PALE, both=True)
    s.stitch("M0 248 C70 248 116 234 121 214", PALE, both=True)
    s.panel("M-20 222 Q40 224 76 216 L92 227 L78 245 Q40 254 -20 252 Z")
    s.buttons("M34 237 L70 232", 3, INSIDE.times(0.6), 2)
    s.strap("M16 220 L16 255", TRIM, 10)
    s.strap("M-4 217 L-30 216 Q-42 216 -42 228 L-42 245 Q-42 257 -30 257 L-4 258 L-4 215", BRASS, 6)
    s.strap("M-42 236 L-12 237", BRASS, 3.5)


def hoops(s: Sketch) -> None:
    for x in (-62, 62):
        s.place(x)
        s.line("M-20 158 L14 156", SEAM, 2.4)
        s.strap("M12 156 C66 170 58 252 0 252 C-52 252 -64 186 -22 160", CLOTH, 13)
        s.fold("M20 160 Q50 180 44 214", 6, 80)
        s.fold("M-42 186 Q-50 216 -32 240", 6, 80)
        s.fold("M-20 252 Q10 260 36 238", 6, -40)


def pearl_drops(s: Sketch) -> None:
    for x in (-48, 48):
        s.place(x)
        s.strap("M0 146 L0 216", CLOTH, 4)
        s.panel(oval(0, 140, 15))
        s.panel(oval(0, 184, 7))
        s.panel(whole("M0 210 C14 210 27 236 27 250 C27 282 0 280 0 280"), IVORY)
        s.panel(whole("M0 204 Q9 206 12 218 L0 221"))
        s.fold("M-3 130 Q-10 134 -10 144", 6, 80)
        s.fold("M16 230 Q26 266 -4 274", 10, -22)


def necklace(s: Sketch) -> None:
    for x, y in along("M0 66 C130 66 96 190 0 266", 46):
        s.panel(oval(x, y, 3), both=True, raised=False)
    s.line(oval(0, 271, 5, 7), SEAM, 2.6)
    s.panel(oval(0, 304, 29))
    for turn in np.arange(16) * np.pi / 8:
        s.line(np.outer((10, 21), (np.cos(turn), np.sin(turn))) + np.array((0, 304)), SEAM, 1.2)
    s.line(oval(0, 304, 25), SEAM)
    s.line(oval(0, 304, 6), SEAM)
    s.fold("M-4 282 Q-22 288 -22 308", 9, 60)


def watch(s: Sketch) -> None:
    s.panel(whole("M0 56 L20 56 L24 200 L20 326 Q16 350 0 356"))
    s.stitch("M16 62 L20 200 L16 325 Q13 344 0 350", PALE, both=True)
    s.buttons("M0 274 L0 326", 5, INSIDE.times(0.6), 1.9)
    s.strap("M-22 88 L22 88", TRIM, 10)
    s.strap("M-21 62 L-21 42 L21 42 L21 62", BRASS, 4.5)
    s.strap("M46 200 L58 200", BRASS, 11)
    s.panel(oval(0, 200, 51), BRASS)
    s.panel(oval(0, 200, 44), IVORY, raised=False)
    for turn in np.arange(12) * np.pi / 6:
        s.line(np.outer((33, 40), (np.cos(turn), np.sin(turn))) + np.array((0, 200)), SOLE, 1.6)
    s.line("M-19 187 L0 200 L28 181", SOLE, 2.4)
    s.buttons("M0 200 L0 201", 1, BRASS, 3)


def sunglasses(s: Sketch) -> None:
    s.strap("M126 180 Q110 140 60 128 Q44 126 36 140", CLOTH.times(0.8), 7, both=True)
    s.strap("M-20 188 Q0 174 20 188", CLOTH, 10)
    s.strap("M108 183 L133 182", CLOTH, 13, both=True)
    s.panel("M14 196 C14 158 118 156 120 194 C122 268 16 268 14 196 Z", both=True)
    s.panel("M22 197 C22 168 110 166 112 195 C113 257 24 257 22 197 Z", Ink((54, 66, 62)), both=True, raised=False)
    s.buttons("M122 182 L128 182", 2, BRASS, 1.5, both=True)
    for x in (-82, 52):
        s.fold(f"M{x + 14} 178 L{x - 12} 226", 13, 34)
