"""Turning a request's ids into items, and keeping the ones that the catalog lacks."""

import numpy as np

from outfitter.arrays import NO_ITEMS, Ints
from outfitter.catalog import Catalog


class IdReader:
    __slots__ = ("_catalog", "unknown")

    def __init__(self, catalog: Catalog) -> None:
        self._catalog = catalog
        self.unknown: dict[str, None] = {}

    def one_each(self, names: list[str] | None) -> list[int]:
        """One item for each known id."""
        items = []
        for name in names or ():
            item = self._catalog.pick(name)
            if item is None:
                self.unknown[name] = None
            else:
                items.append(item)
        return items

    def named(self, names: list[str] | None) -> tuple[Ints, list[str]]:
        """Every item that the ids stand for, and beside each the id that named it."""
        if not names:
            return NO_ITEMS, []
        names = list(dict.fromkeys(names))
        numbers = list(map(self._catalog.names.numbers.get, names))
        if None not in numbers:
            return np.array(numbers, np.int32), names
        items, owners = [], []
        for name in names:
            found = self._catalog.names.items_of(name)
            if not found:
                self.unknown[name] = None
            items += found
            owners += [name] * len(found)
        return np.array(items, np.int32), owners

    def every(self, names: list[str] | None) -> Ints:
        return self.named(names)[0]
