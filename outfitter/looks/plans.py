"""What a request's looks may consist of: its own list, or else the best templates that the shop's data supports."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Final

import numpy as np

from outfitter import columns as c
from outfitter import wear
from outfitter.arrays import Mask
from outfitter.errors import RequestError
from outfitter.facts import Facts
from outfitter.looks.templates import Template, Templates
from outfitter.looks.wardrobe import Piece, Wardrobe, of_slot
from outfitter.ranking.tiers import ANY_KIND
from outfitter.requests import LooksRequest

# Combinations that were seen fewer times than this, all told, are anecdotes.
SUPPORT: Final = 10
_BUILT_IN: Final = Templates.built_in()
_WORN: Final = c.SLOTS.index("underwear")


@dataclass(slots=True)
class Plan:
    """Templates, and the pieces that can fill each of their roles, best first."""

    templates: list[Template]
    pieces: dict[int, list[Piece]]
    clashes: Mask


def plans(request: LooksRequest, wardrobe: Wardrobe, facts: Facts) -> Iterator[Plan]:
    """From the most particular to the most general. A later one serves when the earlier ones run out of looks."""
    if request.slots or request.categories:
        yield _asked_for(request, wardrobe)
        return
    catalog, clashes = wardrobe.judge.catalog, wardrobe.clashes(asked=False)
    slots = wear.SLOT_OF_KIND[catalog.kinds[wardrobe.given]].astype(np.int32)
    wanted = [slot for slot in range(wear.UNKNOWN_SLOT + 1) if not (facts.last_resort & of_slot(slot)).any()]
    found = wardrobe.pieces([of_slot(slot) for slot in wanted], [None] * len(wanted), asked=False)
    by_slot = dict(zip(wanted, found, strict=True))

    everything = sorted((piece for pieces in found for piece in pieces), key=lambda piece: -piece.score)
    items = catalog.as_trained(np.array([piece.item for piece in everything], np.int32))
    by_category: dict[int, list[Piece]] = {}
    for piece, category in zip(everything, facts.categories[items].tolist(), strict=True):
        by_category.setdefault(category, []).append(piece)

    given_categories = facts.categories[catalog.as_trained(wardrobe.given)]
    yield Plan(facts.category_templates.around(given_categories, SUPPORT), by_category, clashes)
    yield Plan(facts.slot_templates.around(slots, SUPPORT), by_slot, clashes)
    # Underwear, a second accessory or a piece of unknown slot takes no place in a built-in look.
    yield Plan(_BUILT_IN.around(np.unique(slots[slots < _WORN])), by_slot, clashes)
    if by_slot.get(wear.UNKNOWN_SLOT) and not any(by_slot[slot] for slot in wanted if slot != wear.UNKNOWN_SLOT):
        yield Plan([Template((wear.UNKNOWN_SLOT,) * count, count) for count in (2, 1)], by_slot, clashes)


def _asked_for(request: LooksRequest, wardrobe: Wardrobe) -> Plan:
    """One piece for each name, but for those that a given piece already answers to."""
    catalog = wardrobe.judge.catalog
    roles: list[tuple[Mask, Mask | None]] = []
    for name in request.categories or ():
        roles.append((ANY_KIND, catalog.column(c.CATEGORY, "categories").matches(name)))
    for name in request.slots or ():
        if name.lower() not in c.SLOTS:
            raise RequestError("slots", f"No slot {name!r}. The slots are: {', '.join(c.SLOTS)}")
        roles.append((of_slot(c.SLOTS.index(name.lower())), None))

    for item in wardrobe.given.tolist():
        answered = (kinds[catalog.kinds[item]] and (mask is None or mask[item]) for kinds, mask in roles)
        if (place := next((place for place, yes in enumerate(answered) if yes), None)) is not None:
            del roles[place]
    found = wardrobe.pieces([kinds for kinds, _ in roles], [mask for _, mask in roles], asked=True)
    return Plan([Template(tuple(range(len(roles))), 0)], dict(enumerate(found)), wardrobe.clashes(asked=True))
