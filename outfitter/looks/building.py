"""The looks for one request: those that the shop approved, then those that the search finds."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from typing import Final

import numpy as np

from outfitter.looks.beam import Stylist
from outfitter.looks.plans import is_of, plans, slot_numbers
from outfitter.looks.templates import BAG, BOTTOM, ONE_PIECE, OUTER, SHOES, SLOT_COUNT, TOP
from outfitter.looks.wardrobe import Piece, Wardrobe
from outfitter.ranking.ranking import GAP

# The order in which a look's pieces are listed, by slot.
_LISTED: Final = {slot: place for place, slot in enumerate((OUTER, TOP, ONE_PIECE, BOTTOM, SHOES, BAG))}


@dataclass(slots=True)
class Outfit:
    """The given and pinned pieces, then the added ones. The score is the mean of the added ones'."""

    items: list[int]
    score: float
    approved: bool


def build_looks(wardrobe: Wardrobe, approved: Sequence[Sequence[str]], count: int) -> list[Outfit]:
    stylist = Stylist(wardrobe)
    outfits = list(islice(chain(_approved(approved, wardrobe, stylist), _found(wardrobe, stylist)), count))
    ceiling = math.inf
    for outfit in outfits:
        outfit.score = ceiling = min(outfit.score, ceiling - GAP)
    return outfits


def _found(wardrobe: Wardrobe, stylist: Stylist) -> Iterator[Outfit]:
    """Looks that are less than whole come only if there are no others."""
    for group in plans(wardrobe):
        for plan in group:
            for draft in stylist.looks(plan):
                pieces = sorted(draft.pieces, key=lambda piece: _LISTED.get(piece.role % SLOT_COUNT, len(_LISTED)))
                yield _outfit(wardrobe, pieces, draft.score, approved=False)
        if stylist.has_dressed:
            return


def _approved(looks: Sequence[Sequence[str]], wardrobe: Wardrobe, stylist: Stylist) -> Iterator[Outfit]:
    """Each approved look that has all the given pieces, if the rest of it obeys the request."""
    names, request, given = wardrobe.catalog.names, wardrobe.request, wardrobe.given
    given_ids, slots = {names.ids[piece.item] for piece in given}, Counter(slot_numbers(request.slots))
    for look in filter(given_ids.issubset, looks):
        items = np.array([names.numbers.get(name, -1) for name in look if name not in given_ids], np.int32)
        if not len(items) or items.min() < 0 or not wardrobe.eligible.admits(items).all():
            continue
        added = wardrobe.described(items, wardrobe.rules.boosted(items, wardrobe.judge.score(items)))
        pieces = (*given, *added)
        if (
            sum(piece.price for piece in added) <= wardrobe.budget
            and slots <= Counter(piece.role % SLOT_COUNT for piece in pieces)
            and all(any(is_of(name, piece.item, wardrobe) for piece in pieces) for name in request.categories or ())
            and all(stylist.under_caps(pieces[:place], [pieces[place]]) for place in range(len(given), len(pieces)))
            and stylist.note(items.tolist())
        ):
            yield _outfit(wardrobe, added, sum(piece.score for piece in added), approved=True)


def _outfit(wardrobe: Wardrobe, added: list[Piece], total: float, approved: bool) -> Outfit:
    return Outfit([piece.item for piece in wardrobe.given + added], total / (len(added) or 1), approved)
