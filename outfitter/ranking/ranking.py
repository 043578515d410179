"""A ranking built one stretch at a time, under `boost`, `max_per` and `diversity`."""

import heapq
import math
from collections import Counter
from typing import Any, Final

import numpy as np

from outfitter import columns as c
from outfitter.arrays import Ints, Mask, Scores, best_first
from outfitter.catalog import Catalog
from outfitter.errors import RequestError
from outfitter.requests import Boost

# What `diversity` spreads a page over, and how much a repeat of each counts.
VARIETY: Final = {c.CATEGORY: 1.0, c.PRODUCT_ID: 0.3, c.SLOT: 0.2, c.BRAND: 0.2, c.COLOR: 0.1}
VARIETY_STRENGTH: Final = 1.6
# Repeats past this many cost no more, which bounds the work on a long page.
MOST_REPEATS: Final = 6
_GAP: Final = 0.001
_LEAST_WEIGHT: Final = 1e-30


class Boosts:
    def __init__(self, boosts: list[Boost] | None, catalog: Catalog) -> None:
        self.lifts: list[tuple[Mask, float]] = []
        for place, boost in enumerate(boosts or ()):
            try:
                self.lifts.append((catalog.shelf(boost.filter).mask, math.log(max(boost.weight, _LEAST_WEIGHT))))
            except RequestError as error:
                raise RequestError(f"boost.{place}.{error.field}", error.problem) from None

    def applied(self, items: Ints, scores: Scores) -> Scores:
        for mask, lift in self.lifts:
            scores = scores + lift * mask[items]
        return scores

    def favoured(self) -> list[Mask]:
        """Parts of the catalog worth a search of their own, as the best of them may now come first."""
        lifted = [mask for mask, lift in self.lifts if lift > 0]
        buried = [mask for mask, lift in self.lifts if lift < 0]
        return [*lifted, ~np.logical_or.reduce(buried)] if buried else lifted


class Ranking:
    """Each stretch goes below the one before it, so scores never rise and a longer page starts with a shorter one."""

    def __init__(
        self, catalog: Catalog, wanted: int, boosts: Boosts, max_per: dict[str, int] | None = None, diversity: float = 0
    ) -> None:
        self.items: list[int] = []
        self.scores: list[float] = []
        self.boosts = boosts
        self._catalog = catalog
        self._wanted = wanted
        self._limits = {catalog.column(name, "max_per").cells.name: most for name, most in (max_per or {}).items()}
        self._costs: dict[str, float] = {}
        if diversity:
            strength = VARIETY_STRENGTH * diversity / (1.01 - diversity)
            self._costs = {name: strength * cost for name, cost in VARIETY.items() if name in catalog.columns}
        self._shown: Counter[tuple[str, Any]] = Counter()

    @property
    def is_full(self) -> bool:
        return len(self.items) >= self._wanted

    def closed(self) -> Mask | None:
        """The items that `max_per` now rules out, or None if there are none."""
        full = {
            name: [value for (column, value), count in self._shown.items() if column == name and count >= most]
            for name, most in self._limits.items()
        }
        masks = [self._catalog.columns[name].matches(values) for name, values in full.items() if values]
        return np.logical_or.reduce(masks) if masks else None

    def reserve(self, pinned: Ints) -> None:
        """Counts items that the caller will put first."""
        # Pins are scored above the best of the rest, so that one is needed even on a page of pins.
        self._wanted = max(self._wanted - len(pinned), 1)
        for groups in self._groups(pinned):
            self._shown.update(groups)

    def extend(self, items: Ints, scores: Scores) -> None:
        scores = self.boosts.applied(items, scores)
        order = best_first(scores)
        room = max(self._wanted - len(self.items), 0)
        if self._limits or self._costs:
            chosen, chosen_scores = self._spread(items[order], scores[order].tolist(), room)
        else:
            chosen, chosen_scores = items[order[:room]].tolist(), scores[order[:room]].tolist()
        if self.scores and chosen:
            drop = chosen_scores[0] - (self.scores[-1] - _GAP)
            chosen_scores = [score - drop for score in chosen_scores] if drop > 0 else chosen_scores
        self.items += chosen
        self.scores += chosen_scores

    def _spread(self, items: Ints, scores: list[float], room: int) -> tuple[list[int], list[float]]:
        """Greedily takes the best item after the cost of its repeats. Costs only grow, so a heap finds it."""
        groups = self._groups(items)
        heap = [(-score, place) for place, score in enumerate(scores)]
        places, chosen_scores = [], []
        while heap and len(places) < room:
            last_known, place = heapq.heappop(heap)
            if any(self._shown[group] >= self._limits.get(group[0], math.inf) for group in groups[place]):
                continue
            score = scores[place] - sum(
                self._costs.get(group[0], 0) * math.log2(1 + min(self._shown[group], MOST_REPEATS))
                for group in groups[place]
            )
            if score < -last_known:
                heapq.heappush(heap, (-score, place))
                continue
            self._shown.update(groups[place])
            places.append(place)
            chosen_scores.append(score)
        return items[places].tolist(), chosen_scores

    def _groups(self, items: Ints) -> list[list[tuple[str, Any]]]:
        groups: list[list[tuple[str, Any]]] = [[] for _ in items]
        for name in self._limits | self._costs:
            for of_item, values in zip(groups, self._catalog.columns[name].groups(items), strict=True):
                of_item += [(name, value) for value in values]
        return groups
