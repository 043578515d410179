"""The pieces that one request's looks are made from."""

from dataclasses import dataclass
from typing import Final

import numpy as np

from outfitter import columns as c
from outfitter import wear
from outfitter.arrays import Ints, Mask
from outfitter.eligible import KINDS, Eligible
from outfitter.facts import Facts
from outfitter.ranking.judge import Judge
from outfitter.ranking.ranking import Boosts
from outfitter.ranking.search import within

PER_ROLE: Final = 24
CHEAPEST_TRIED: Final = 4
_UNISEX: Final = c.GENDERS.index("unisex")
# Whatever a shop's outfits say, nobody wears two of these at once.
_SINGLE: Final = np.isin(wear.SLOT_OF_KIND, [c.SLOTS.index(slot) for slot in ("bottom", "one-piece", "shoes", "bag")])
_NEVER_TOGETHER: Final = _SINGLE & (wear.SLOT_OF_KIND[:, None] == wear.SLOT_OF_KIND)


@dataclass(slots=True)
class Piece:
    item: int
    # How well it suits the given pieces alone.
    score: float
    price: float
    kind: int
    # Its place in a look, where only one belongs: earrings, a belt. 0 if unknown.
    place: int


class Wardrobe:
    def __init__(
        self, judge: Judge, facts: Facts, boosts: Boosts, eligible: Eligible, given: Ints, budget: float | None
    ) -> None:
        self.judge, self.boosts, self.given, self.budget = judge, boosts, given, budget
        self._facts, self._catalog = facts, judge.catalog
        self._eligible = eligible
        self._kinds = self._catalog.kinds[given]
        self.prices = self._catalog.columns[c.PRICE].numbers if budget is not None else None
        if self.prices is not None:
            self._eligible = within(eligible, self.prices <= budget, judge)

    def clashes(self, asked: bool) -> Mask:
        """Kind by kind. A request that names what it wants may fill a slot twice."""
        facts = self._facts
        if asked:
            return facts.wearer_clashes
        return np.asarray(facts.wearer_clashes | facts.slot_clashes | facts.slot_clashes.T | _NEVER_TOGETHER)

    def pieces(self, kinds: list[Mask], masks: list[Mask | None], asked: bool) -> list[list[Piece]]:
        """For each set of kinds, within its mask if it has one: the best pieces to wear with the given ones."""
        wearable = self._eligible.allowed & ~self.clashes(asked)[self._kinds].any(axis=0)
        found = self._search(kinds, masks, wearable)
        if (wear.GENDER_OF_KIND[self._kinds] == _UNISEX).all():
            # The given pieces suit anyone, so the best piece that does not settles whom the looks are for.
            gendered = [piece for pieces in found for piece in pieces if wear.GENDER_OF_KIND[piece.kind] != _UNISEX]
            if gendered:
                leader = max(gendered, key=lambda piece: piece.score)
                found = self._search(kinds, masks, wearable & ~self._facts.wearer_clashes[leader.kind])
        return found

    def described(self, items: Ints, scores: list[float]) -> list[Piece]:
        prices = [0.0] * len(items) if self.prices is None else np.nan_to_num(self.prices[items]).tolist()
        places = self._facts.places[self._catalog.as_trained(items)].tolist()
        return list(map(Piece, items.tolist(), scores, prices, self._catalog.kinds[items].tolist(), places))

    def _search(self, kinds: list[Mask], masks: list[Mask | None], wearable: Mask) -> list[list[Piece]]:
        roles = []
        for allowed, mask in zip(kinds, masks, strict=True):
            eligible = Eligible(self._eligible.shelf, allowed & wearable, self._eligible.banned)
            roles.append(eligible if mask is None else within(eligible, mask, self.judge))
        narrower = self.boosts.favoured()
        if self.prices is not None and self.budget is not None:
            narrower = [*narrower, self.prices <= self.budget / 4]
        searches = [[role, *(within(role, mask, self.judge) for mask in narrower)] for role in roles]
        results = iter(self.judge.retrieve_each([search for role in searches for search in role], PER_ROLE))

        found = []
        for role in searches:
            parts = [next(results) for _ in role]
            if self.prices is not None:
                cheapest = self._cheapest(role[0], self.prices)
                parts.append((cheapest, self.judge.score(cheapest)))
            items, scores = (np.concatenate(arrays) for arrays in zip(*parts, strict=True))
            pieces = self.described(items, self.boosts.applied(items, scores).tolist())
            found.append(sorted({piece.item: piece for piece in pieces}.values(), key=lambda piece: -piece.score))
        return found

    @staticmethod
    def _cheapest(eligible: Eligible, prices: np.ndarray) -> Ints:
        """So that a look is found whenever the budget allows one."""
        items = np.flatnonzero(eligible.allowed[eligible.shelf.kinds]).astype(np.int32)
        items = items[eligible.admits(items)]
        return (
            items
            if len(items) <= CHEAPEST_TRIED
            else items[prices[items].argpartition(CHEAPEST_TRIED)[:CHEAPEST_TRIED]]
        )


def of_slot(slot: int) -> Mask:
    return np.asarray(wear.SLOT_OF_KIND[:KINDS] == slot)
