"""What a version knows of its shop whichever models it holds. Scorers, rules and reasons share these counts."""

from typing import Final

from outfitter.arrays import Floats, Ints
from outfitter.store import Part

PART: Final = "facts"


class Facts:
    def __init__(self, part: Part) -> None:
        self.part = part
        # How many outfits hold each item, and how much interest shoppers showed in it.
        self.outfit_counts: Floats = part.array("outfit_counts")
        self.interest: Floats = part.array("interest")
        # How many outfits hold both items of a pair: a CSR matrix with sorted columns.
        self.styled_with = part.rows("styled_with")
        self.best_sellers: Ints = part.array("best_sellers")

    @property
    def item_count(self) -> int:
        return len(self.best_sellers)
