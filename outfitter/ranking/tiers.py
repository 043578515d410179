"""Which kinds of item come first. A later tier is offered only when the earlier ones run out."""

from typing import Final

import numpy as np

from outfitter import columns as c
from outfitter import wear
from outfitter.arrays import Ints, Mask
from outfitter.catalog import Catalog
from outfitter.eligible import KINDS, OFF_SHELF
from outfitter.facts import Facts
from outfitter.requests import Bounds, Filter

ANY_KIND: Final[Mask] = np.arange(KINDS) != OFF_SHELF
ONE_TIER: Final = [ANY_KIND]


def wearable_with(given: Ints, catalog: Catalog, facts: Facts, conditions: Filter | None) -> list[Mask]:
    """What can be worn with the given pieces; then a slot that is taken; then another wearer's; then underwear."""
    kinds = catalog.kinds[given]
    asked = {name.lower() for name, value in (conditions or {}).items() if not isinstance(value, Bounds)}
    level = np.zeros(KINDS, np.int8)
    any_slot = c.SLOT in asked or c.CATEGORY in asked
    if not any_slot:
        level[facts.slot_clashes[kinds].any(axis=0)] = 1
    if c.GENDER not in asked:
        level[facts.wearer_clashes[kinds].any(axis=0)] = 2
    if not any_slot:
        level[facts.last_resort] = 3
    return _split(level)


def in_place_of(item: int, catalog: Catalog, facts: Facts) -> list[Mask]:
    """The same slot for the same wearer; then an unknown slot; then the same slot for another; then the rest."""
    kind = catalog.kinds[item]
    slot, unknown = wear.SLOT_OF_KIND[kind], len(c.SLOTS)
    same_slot = (slot == wear.SLOT_OF_KIND) | (slot == unknown)
    level = np.where(same_slot, 0, np.where(unknown == wear.SLOT_OF_KIND, 1, 3)).astype(np.int8)
    level[facts.wearer_clashes[kind] & (level < 2)] = 2
    return _split(level)


def _split(level: np.ndarray[tuple[int], np.dtype[np.int8]]) -> list[Mask]:
    level[OFF_SHELF] = -1
    return [level == tier for tier in range(4)]
