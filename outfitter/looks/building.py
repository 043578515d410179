"""The looks for one request: those that the shop approved, then those that the search finds."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from typing import Final

import numpy as np

from outfitter import columns as c
from outfitter import wear
from outfitter.arrays import Ints
from outfitter.eligible import Eligible, among
from outfitter.errors import RequestError
from outfitter.facts import Facts
from outfitter.looks.beam import Stylist
from outfitter.looks.plans import plans
from outfitter.looks.wardrobe import Wardrobe
from outfitter.ranking.ids import IdReader
from outfitter.ranking.page import Setting, usable_pins
from outfitter.ranking.ranking import Boosts
from outfitter.ranking.tiers import ANY_KIND
from outfitter.requests import MAX_LOOKS, LooksRequest

_GAP: Final = 0.001


@dataclass(slots=True)
class Outfit:
    """What a look adds to the given and pinned pieces."""

    items: list[int]
    scores: list[float]
    approved: bool
    score: float = 0


def build_looks(
    request: LooksRequest, setting: Setting, given: Ints, ids: IdReader, facts: Facts, approved: Sequence[Sequence[str]]
) -> tuple[Ints, list[Outfit]]:
    """The pinned pieces, which every look has, and one page of looks."""
    judge, catalog = setting.judge, setting.judge.catalog
    if request.offset + request.k > MAX_LOOKS:
        raise RequestError("k", f"offset + k may be at most {MAX_LOOKS} for looks")
    shelf = catalog.shelf(request.filter)
    banned = np.concatenate([setting.given, setting.not_searched, ids.every(request.exclude)])
    pinned = usable_pins(request.pin, ids, shelf, banned)
    worn = np.concatenate([given, pinned])
    budget = request.budget
    if budget is not None:
        budget -= float(np.nansum(catalog.column(c.PRICE, "budget").numbers[worn]))

    eligible = Eligible(shelf, ANY_KIND, np.concatenate([banned, catalog.names.colourways(pinned)]))
    wardrobe = Wardrobe(judge, facts, Boosts(request.boost, catalog), eligible, worn, budget)
    stylist = Stylist(wardrobe)
    found = (
        Outfit([piece.item for piece in pieces], [piece.score for piece in pieces], approved=False)
        for plan in plans(request, wardrobe, facts)
        for pieces in stylist.looks(plan)
    )
    shown_first = (
        Outfit(added.tolist(), judge.score(added).tolist(), approved=True)
        for added in _approved(request, approved, wardrobe, eligible)
        if stylist.note(added.tolist())
    )
    outfits = list(islice(chain(shown_first, found), request.offset + request.k))
    ceiling = np.inf
    for outfit in outfits:
        outfit.score = ceiling = min(sum(outfit.scores) / max(len(outfit.scores), 1), ceiling - _GAP)
    return pinned, outfits[request.offset :]


def _approved(
    request: LooksRequest, looks: Sequence[Sequence[str]], wardrobe: Wardrobe, eligible: Eligible
) -> Iterator[Ints]:
    """What each approved look adds, if it has all the given pieces and the rest of it obeys the request."""
    catalog = wardrobe.judge.catalog
    given = {catalog.names.ids[item] for item in wardrobe.given.tolist()}
    for look in filter(given.issubset, looks):
        if not all(name in catalog.names.numbers for name in look):
            continue
        items = np.array([catalog.names.numbers[name] for name in look], np.int32)
        added = items[~among(items, wardrobe.given)]
        slots = [c.SLOTS[slot] for slot in wear.SLOT_OF_KIND[catalog.kinds[items]] if slot != wear.UNKNOWN_SLOT]
        categories = (
            catalog.column(c.CATEGORY, "categories").matches(name)[items] for name in request.categories or ()
        )
        if (
            len(added)
            and eligible.admits(added).all()
            and (wardrobe.prices is None or wardrobe.prices[added].sum() <= (wardrobe.budget or 0) + 1e-6)
            and all(slot.lower() in slots for slot in request.slots or ())
            and all(matches.any() for matches in categories)
        ):
            yield added
