"""Searching the whole catalog: the model's pool first, then every other eligible item, best-selling first."""

from typing import Final

import numpy as np

from outfitter.arrays import Ints, Mask, Scores
from outfitter.eligible import Eligible, Shelf
from outfitter.ranking.judge import Judge
from outfitter.ranking.ranking import Boosts, Ranking

# `max_per` can use up a pool quickly, so the model searches again among the values that still have room.
SEARCHES_UNDER_MAX_PER: Final = 4
FIRST_STRETCH: Final = 256


def search(ranking: Ranking, judge: Judge, shelf: Shelf, banned: Ints, tiers: list[Mask]) -> None:
    """Fills the ranking. No step depends on how many items are wanted, only on whether to go on."""
    for allowed in tiers:
        eligible = Eligible(shelf, allowed, banned)
        if not eligible.at_most():
            continue
        for _ in range(SEARCHES_UNDER_MAX_PER):
            items, scores = pool(judge, eligible, ranking.boosts)
            ranking.extend(items, scores)
            if ranking.is_full:
                return
            eligible, narrowed = _what_is_left(eligible, items, ranking, judge)
            if not narrowed:
                break
        stretch = FIRST_STRETCH
        while len(items := _next_best_sellers(eligible, stretch)):
            ranking.extend(items, np.linspace(0, -1, len(items)))
            if ranking.is_full:
                return
            eligible, _ = _what_is_left(eligible, items, ranking, judge)
            stretch *= 2


def pool(judge: Judge, eligible: Eligible, boosts: Boosts) -> tuple[Ints, Scores]:
    """The model's best finds, from everything eligible and from each boosted part of it."""
    items, scores = judge.retrieve(eligible)
    for favoured in boosts.favoured():
        more, more_scores = judge.retrieve(within(eligible, favoured, judge).without(items))
        items, scores = np.concatenate([items, more]), np.concatenate([scores, more_scores])
    return items, scores


def _next_best_sellers(eligible: Eligible, count: int) -> Ints:
    items = eligible.best_sellers(count)
    return items if len(items) else eligible.added()[:count]


def _what_is_left(eligible: Eligible, seen: Ints, ranking: Ranking, judge: Judge) -> tuple[Eligible, bool]:
    closed = ranking.closed()
    if closed is None:
        return eligible.without(seen), False
    return within(eligible, ~closed, judge).without(seen), True


def within(eligible: Eligible, mask: Mask, judge: Judge) -> Eligible:
    return Eligible(judge.catalog.shelf_of(eligible.shelf.mask & mask), eligible.allowed, eligible.banned)
