"""Draws the tuples (u, i, j, k) of section 4.1 and their descendants of section 4.3."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Final, TypeAlias

import numpy as np
from numpy.typing import NDArray

from outfitter.arrays import Floats, Mask, Rows

Numbers: TypeAlias = NDArray[np.int64]

_GOLDEN_RATIO: Final = np.uint64(0x9E3779B97F4A7C15)


class Pairs:
    """Says whether rows hold items. A table of hashes answers most questions, and a binary search the rest."""

    def __init__(self, *rows: Rows) -> None:
        keys = np.concatenate([some.row_of_entry << 32 | some.items for some in rows])
        self._bits = (8 * len(keys) + 1).bit_length()
        self._keys = np.append(np.sort(keys), np.iinfo(np.int64).max)
        self._hashed = np.zeros(1 << self._bits, np.bool_)
        self._hashed[self._hash(keys)] = True

    def hold(self, rows: Numbers, items: Numbers) -> Mask:
        keys = rows << 32 | items
        held: Mask = self._hashed[self._hash(keys)]
        likely = keys[held]
        held[held] = self._keys[self._keys.searchsorted(likely)] == likely
        return held

    def _hash(self, keys: Numbers) -> Numbers:
        return (keys.view(np.uint64) * _GOLDEN_RATIO >> np.uint64(64 - self._bits)).view(np.int64)


@dataclass(frozen=True)
class Tuples:
    shoppers: Numbers
    # One row each for i, j and, under the minimax switch, k.
    items: Numbers
    weights: Floats

    def __len__(self) -> int:
        return len(self.shoppers)

    def __getitem__(self, which: slice | Mask | Numbers) -> "Tuples":
        return Tuples(self.shoppers[which], self.items[:, which], self.weights[which])


def draw(rows: Rows, of: Numbers, random: np.random.Generator) -> Numbers:
    """One item from each of these rows. An empty row gives its own number back."""
    if not len(rows.items):
        return of.copy()
    starts = rows.starts[of]
    sizes = rows.starts[of + 1] - starts
    drawn = rows.items.take(starts + (random.random(of.shape) * sizes).astype(np.int64), mode="clip")
    return np.where(sizes > 0, drawn, of)


class Related:
    """Each item's substitutes and complements."""

    def __init__(self, substitutes: Rows, complements: Rows, substitute_share: float = 0.5) -> None:
        self._substitutes, self._complements, self._share = substitutes, complements, substitute_share
        self.pairs = Pairs(substitutes, complements)

    def draw(self, of: Numbers, random: np.random.Generator) -> Numbers:
        """One of either kind for each item, or the item itself if it has none."""
        substitute, complement = draw(self._substitutes, of, random), draw(self._complements, of, random)
        return np.where(
            (complement == of) | (substitute != of) & (random.random(len(of)) < self._share), substitute, complement
        )


class Sampler:
    def __init__(self, histories: Rows, item_count: int, related: Related | None, random: np.random.Generator) -> None:
        """With `related` items, tuples have a predictive item k."""
        self._histories, self._item_count, self._related, self._random = histories, item_count, related, random
        self._shopper_of_entry = histories.row_of_entry
        self._bought = Pairs(histories)

    def epoch(self, batch: int) -> Iterator[Tuples]:
        """A tuple for each purchase, in random order."""
        entries = self._random.permutation(len(self._histories.items))
        for at in range(0, len(entries), batch):
            if tuples := self.roots(entries[at : at + batch]):
                yield tuples

    def roots(self, entries: Numbers) -> Tuples:
        """Tuples for these entries of the histories, without those whose negative item was badly drawn."""
        bought = self._histories.items[entries].astype(np.int64)
        items = [bought, self._random.integers(self._item_count, size=len(entries))]
        if self._related is not None:
            items.append(self._related.draw(bought, self._random))
        return self.valid(Tuples(self._shopper_of_entry[entries], np.stack(items), self._histories.weights[entries]))

    def children(self, parents: Tuples, co_purchased: Rows) -> Tuples:
        """The next layer: each of i, j and k gives way to an item bought with it, or stays if it has none."""
        items = draw(co_purchased, parents.items, self._random)
        return self.valid(Tuples(parents.shoppers, items, parents.weights)[items[0] != parents.items[0]])

    def valid(self, tuples: Tuples) -> Tuples:
        """Those whose j is not the shopper's, nor i, k or related to i. A k that is the shopper's becomes i."""
        shoppers, items = tuples.shoppers, tuples.items.copy()
        bad = self._bought.hold(shoppers, items[1]) | (items[1] == items[0])
        if self._related is not None:
            bad |= (items[1] == items[2]) | self._related.pairs.hold(items[0], items[1])
            # Then the predictive term is zero, and the tuple still teaches i over j.
            items[2] = np.where(self._bought.hold(shoppers, items[2]), items[0], items[2])
        return Tuples(shoppers, items, tuples.weights)[~bad]
