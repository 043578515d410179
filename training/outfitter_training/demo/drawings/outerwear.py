"""Blazers, coats and jackets."""

from outfitter_training.demo.drawings import parts
from outfitter_training.demo.sketch import BRASS, CLOTH, HORN, INSIDE, SEAM, THREAD, TRIM, Sketch, whole


def _tailored(s: Sketch, hem: str, depth: int = 200) -> None:
    parts.long_sleeves(s)
    s.buttons("M124 292 L126 306", 3, HORN, 1.8, both=True)
    parts.back_of_neck(s, depth)
    parts.torso(s, hem, f"M0 {depth} L26 70")
    s.panel(whole("M0 62 Q14 62 25 60 L27 76 Q14 73 0 74"), CLOTH.times(0.88), raised=False)
    s.panel("M25 60 L22 100 L36 112 L50 102 Q42 80 34 68 Z", both=True)
    s.panel(f"M22 96 L37 110 L53 114 Q36 {depth - 36} 0 {depth + 4} Q14 140 22 96 Z", both=True)


def blazer(s: Sketch) -> None:
    s.panel("M-30 280 L30 280 L30 330 L-30 330 Z", INSIDE)
    _tailored(s, "C62 220 72 280 78 330 Q50 338 26 338 Q6 336 0 290", 204)
    s.line("M0 206 L0 292")
    s.line("M42 176 L42 262", both=True)
    s.panel("M30 262 L66 259 L67 275 L32 278 Z", both=True)
    s.panel("M41 156 L64 153 L64 160 L41 163 Z")
    s.buttons("M-5 218 L-5 254", 2, HORN, 4)


def coat(s: Sketch) -> None:
    s.place(y=-50, scale=0.86)
    _tailored(s, "C68 240 80 360 86 452 Q44 460 0 460", 190)
    s.line("M0 194 L8 200 L8 460")
    s.fold("M12 200 L12 460", 5)
    s.fold("M54 330 Q54 400 62 454", 10, both=True)
    s.panel("M32 282 L69 279 L70 297 L33 300 Z", both=True)
    s.buttons("M-3 210 L-3 306", 3, HORN, 4.6)


def trench(s: Sketch) -> None:
    s.place(y=-50, scale=0.86)
    _tailored(s, "Q66 210 63 244 C78 310 88 380 94 450 Q48 460 0 460", 160)
    s.line("M0 164 L32 176 L34 458")
    s.fold("M50 256 Q60 360 70 452", 10, both=True)
    s.fold("M-12 260 Q-18 360 -16 456", 8)
    s.strap("M42 80 L70 92", CLOTH, 8, both=True)
    s.strap("M100 297 L131 291", CLOTH, 8, both=True)
    s.strap("M52 284 L64 326", CLOTH, 7, both=True)
    s.buttons("M21 184 L22 324", 4, HORN, 4, both=True)
    s.strap("M6 246 Q22 280 16 344", CLOTH, 12)
    s.strap("M-64 243 Q0 252 64 243", CLOTH, 15)
    s.line("M-10 237 L10 237 L10 258 L-10 258 Z", HORN, 3.4)


def trucker(s: Sketch) -> None:
    parts.long_sleeves(s, "plain")
    s.stitch("M101 303 L131 298", THREAD, both=True)
    parts.back_of_neck(s)
    parts.torso(s, "C72 220 72 260 69 290 L0 294")
    s.panel(whole("M0 286 L69 282 L69 302 L0 306"))
    for seam in ("M8 130 L69 128", "M28 150 L34 284", "M50 150 L42 284", "M8 301 L69 297"):
        s.line(seam, both=True)
        s.stitch(seam, THREAD, both=True)
    s.panel("M21 140 L57 140 L55 176 L39 184 L23 176 Z", both=True)
    s.panel("M20 134 L58 134 L58 148 L39 156 L20 148 Z", both=True)
    s.buttons("M39 147 L39 148", 1, BRASS, 2.8, both=True)
    parts.placket(s, 306, 6, BRASS)
    parts.collar(s)


def puffer(s: Sketch) -> None:
    s.panel("M110 300 L134 296 L135 322 L113 326 Z", TRIM.times(0.85), both=True)
    for step in range(4, -1, -1):
        x, y = 68 + 9 * step, 128 + 43 * step
        top = f"M{x - 8} {y - 40} Q{x + 14} {y - 44} {x + 27} {y - 44}" if step else "M68 88 Q82 90 90 98"
        s.panel(f"{top} Q{x + 42} {y - 20} {x + 35} {y + 1} Q{x + 18} {y + 10} {x + 2} {y + 8} Z", both=True)
        s.fold(f"M{x + 6} {y - 20} L{x + 32} {y - 24}", 14, 14, both=True)
    for y in range(284, 115, -42):
        s.panel(whole(f"M0 {y} L73 {y - 4} Q84 {y + 20} 74 {y + 40} Q40 {y + 48} 0 {y + 46}"))
        s.fold(f"M6 {y + 20} Q40 {y + 22} 72 {y + 16}", 15, 15, both=True)
    s.panel(whole("M0 76 L32 70 Q58 78 73 89 Q79 104 74 116 Q40 124 0 122"))
    s.panel(whole("M0 54 L31 48 Q38 66 36 84 Q20 97 0 97"))
    s.panel(whole("M0 43 Q24 43 31 48 Q20 60 0 62"), INSIDE, raised=False)
    s.line("M0 62 L0 330", SEAM.times(0.8), 3.4)
    s.strap("M0 72 L0 88", BRASS, 4)
