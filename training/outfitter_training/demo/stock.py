"""The demo shop's items: designs made up in genders, patterns and colours."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count, islice
from random import Random
from typing import Final

from outfitter_training.demo.designs import BRANDS, Design, designs

PLAIN: Final = "plain"
_SIZES: Final = {
    ("shoes", "Women"): ("36", "37", "38", "39", "40", "41"),
    ("shoes", "Men"): ("41", "42", "43", "44", "45"),
}


@dataclass(frozen=True, eq=False)
class Item:
    design: Design
    product_id: str
    title: str
    gender: str
    pattern: str
    brand: str
    price: int
    colour: str
    appeal: float

    @property
    def id(self) -> str:
        return f"{self.product_id}-{_slug(self.colour)}"

    @property
    def sizes(self) -> tuple[str, ...]:
        if self.design.slot in ("bag", "accessory"):
            return ()
        return _SIZES.get((self.design.slot, self.gender), ("XS", "S", "M", "L", "XL"))


def _slug(text: str) -> str:
    return text.lower().replace(" ", "-")


def _lines() -> Iterator[tuple[Design, str, str, int]]:
    """Products without end, ordered so that even the first few dress both genders from head to foot."""
    lines = [(d, gender, pattern) for d in designs() for gender in d.genders for pattern in (PLAIN, *d.patterns)]
    taken: Counter[tuple[str, ...]] = Counter()
    turns = {}
    # Categories take turns, plain before patterned, and within a turn so do slots.
    for design, gender, pattern in lines:
        taken[design.category, gender, pattern] += 1
        taken[design.slot, gender] += 1
        turn = taken[design.category, gender, pattern] + 1.5 * (pattern != PLAIN)
        turns[design, gender, pattern] = turn, taken[design.slot, gender]
    lines.sort(key=turns.__getitem__)
    return ((*line, edition) for edition in count(1) for line in lines)


def make_items(products: int, rng: Random) -> list[Item]:
    items = []
    for design, gender, pattern, edition in islice(_lines(), products):
        title = design.title if pattern == PLAIN else f"{pattern.title()} {design.title}"
        title += f" {edition}" * (edition > 1)
        product_id = _slug(f"mens {title}" if gender == "Men" else title)
        brand = rng.choice(BRANDS[design.styles[0]])
        price = design.price + 10 * (pattern != PLAIN)
        appeal = rng.lognormvariate(0, 0.5)
        # Every plain product comes in its range's two staples.
        staples = design.colours[: 2 * (pattern == PLAIN)]
        others = [c for c in design.colours[len(staples) :] if gender != "Men" or c not in ("blush", "lilac")]
        for colour in (*staples, *rng.sample(others, min(len(others), rng.randint(2, 4)))):
            liked = appeal * rng.lognormvariate(0, 0.4)
            items.append(Item(design, product_id, title, gender, pattern, brand, price, colour, liked))
    return items
