"""Which kinds of piece make a whole look."""

from collections import Counter
from dataclasses import dataclass
from itertools import combinations
from typing import Final

import numpy as np
import polars as pl

from outfitter import columns as c
from outfitter.arrays import Floats, Ints, Rows

TRIED: Final = 60
_BODIES: Final = (("top", "bottom"), ("one-piece",))
# The odds that a look has each further piece.
_EXTRAS: Final = {"shoes": 50.0, "bag": 2.0, "outer": 1.0, "accessory": 1.0}


@dataclass(frozen=True, slots=True)
class Template:
    """The roles still to fill, as numbers of slots or categories, and how usual that is, as a logarithm."""

    roles: tuple[int, ...]
    usual: float


class Templates:
    """Combinations of roles, each a row, commonest first."""

    def __init__(self, combinations: Rows, counts: Floats) -> None:
        self._combinations, self._counts = combinations, counts
        self._owners = combinations.row_of_entry

    @classmethod
    def built_in(cls) -> "Templates":
        looks = {
            (*body, *extras): float(np.prod([_EXTRAS[slot] for slot in extras]))
            for body in _BODIES
            for count in range(len(_EXTRAS) + 1)
            for extras in combinations(_EXTRAS, count)
        }
        ordered = sorted(looks, key=looks.__getitem__, reverse=True)
        slots = pl.Series([[c.SLOTS.index(slot) for slot in look] for look in ordered])
        return cls(Rows.from_lists(slots), np.array([looks[look] for look in ordered], np.float32))

    def around(self, given: Ints, support: float = 0) -> list[Template]:
        """What the commonest combinations add to the given roles. None, if all together were seen under `support` times."""
        fits = np.ones(len(self._counts), np.bool_)
        for role, count in Counter(given.tolist()).items():
            fits &= np.bincount(self._owners[self._combinations.items == role], minlength=len(fits)) >= count
        rows = np.flatnonzero(fits & (self._combinations.sizes > len(given)))[:TRIED]
        if self._counts[rows].sum() < support:
            return []
        templates = []
        for row, usual in zip(rows.tolist(), np.log(self._counts[rows]).tolist(), strict=True):
            roles = self._combinations[row][0].tolist()
            for role in given.tolist():
                roles.remove(role)
            templates.append(Template(tuple(roles), usual))
        return templates
