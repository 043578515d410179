"""Bags."""

from outfitter_training.demo.sketch import BRASS, CLOTH, HIDE, INSIDE, PALE, SEAM, TRIM, Ink, Sketch, whole


def _open_bag(s: Sketch, side: str, handles: Ink) -> None:
    s.strap("M-38 170 C-44 56 52 56 46 170", handles.times(0.75), 8)
    s.panel(whole("M0 156 Q70 156 110 164 L100 180 L0 180"), INSIDE)
    s.panel(whole(f"M0 172 Q70 172 110 164 {side}"))
    s.fold("M94 180 Q88 250 76 324", 11, both=True)
    s.fold("M-56 190 Q-60 250 -48 316", 30, 9)


def _handle(s: Sketch, ink: Ink) -> None:
    s.strap("M-45 204 C-54 44 54 44 45 204", ink, 9)
    s.buttons("M45 184 L45 197", 2, BRASS, 2.2, both=True)


def tote(s: Sketch) -> None:
    _open_bag(s, "L94 318 Q92 334 74 334 L0 335", TRIM)
    s.stitch("M0 178 Q70 178 104 171 L89 317 Q88 328 74 328 L0 329", PALE, both=True)
    _handle(s, TRIM)
    s.line("M-10 226 L10 226", BRASS, 2)


def canvas_tote(s: Sketch) -> None:
    _open_bag(s, "L102 326 Q100 338 86 338 L0 339", HIDE)
    s.panel(whole("M0 302 L103 300 L102 326 Q100 338 86 338 L0 339"), HIDE)
    s.panel("M-32 220 L32 220 L32 280 L-32 280 Z")
    s.stitch("M0 183 Q70 183 109 175", both=True)
    _handle(s, HIDE)


def basket(s: Sketch) -> None:
    _open_bag(s, "L84 314 Q80 334 50 335 L0 336", HIDE)
    for row in range(13):
        y, wide = 176 + 12 * row, 108 - 2.1 * row
        upper, lower = (
            f"M{-wide} {y - 8} Q0 {y + 6} {wide} {y - 8}",
            f"M{2 - wide} {y + 4} Q0 {y + 18} {wide - 2} {y + 4}",
        )
        s.line(lower, SEAM.times(1.1))
        s.ribs(upper, lower, 21 + row % 2)
    s.strap("M-110 165 Q0 181 110 165", TRIM, 8)
    _handle(s, HIDE)


def _buckled(s: Sketch, x: int, y: int, ink: Ink) -> None:
    s.strap(f"M{x} {y - 36} L{x} {y + 26}", ink, 12, both=x > 0)
    s.line(f"M{x - 8} {y - 8} L{x + 8} {y - 8} L{x + 8} {y + 8} L{x - 8} {y + 8} Z", BRASS, 2.6, both=x > 0)
    s.line(f"M{x} {y - 8} L{x} {y + 3}", BRASS, 2, both=x > 0)


def saddle_bag(s: Sketch) -> None:
    s.strap("M-80 200 C-100 0 100 0 80 200", TRIM, 8)
    s.line("M81 180 C91 180 91 198 81 198 C71 198 71 180 81 180", BRASS, 2.6, both=True)
    s.panel(whole("M0 194 L76 194 Q90 196 92 230 C98 310 56 340 0 340"), CLOTH.times(0.92))
    s.panel(whole("M0 190 L74 190 Q88 192 89 220 C90 276 52 298 0 298"))
    s.stitch("M82 200 C88 270 50 291 0 291", PALE, both=True)
    s.fold("M-70 210 Q-10 200 60 208", 14, 18)
    _buckled(s, 0, 292, TRIM)


def backpack(s: Sketch) -> None:
    s.strap("M-20 92 C-22 48 22 48 20 92", HIDE, 7)
    s.strap("M60 110 C112 150 116 260 84 316", TRIM.times(0.75), 13, both=True)
    s.panel(whole("M0 88 Q70 86 78 124 Q94 230 90 318 Q88 338 66 338 L0 340"))
    s.panel(whole("M0 312 L90 310 Q91 338 66 338 L0 340"), HIDE)
    s.panel(whole("M0 232 L58 232 L58 290 Q58 302 44 302 L0 302"))
    s.line("M-50 246 L50 246", SEAM, 2.4)
    s.strap("M36 246 L38 264", HIDE, 4)
    s.panel(whole("M0 84 Q72 82 79 122 L80 164 Q78 186 52 188 L0 190"))
    s.stitch("M73 122 L74 163 Q72 180 52 182 L0 184", both=True)
    s.fold("M-60 108 Q0 94 56 106", 16, 12)
    _buckled(s, 40, 192, HIDE)


def briefcase(s: Sketch) -> None:
    s.strap("M-34 140 C-38 84 38 84 34 140", TRIM, 10)
    s.panel(whole("M0 138 L118 138 L122 290 Q122 304 106 304 L0 304"), CLOTH.times(0.92))
    s.stitch("M115 230 L116 288 Q116 298 104 298 L0 298", PALE, both=True)
    s.panel(whole("M0 132 L110 132 Q122 132 122 146 L122 214 Q122 232 102 232 L0 234"))
    s.stitch("M116 142 L116 213 Q116 226 102 226 L0 228", PALE, both=True)
    s.fold("M-104 152 L100 150", 16, 18)
    _buckled(s, 68, 236, TRIM)
