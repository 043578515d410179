"""The top of each known shopper's list, worked out ahead by the code that serves."""

from typing import Final

import numpy as np

from outfitter.arrays import NO_ITEMS, NO_SCORES, Rows, best_first
from outfitter.content import Content
from outfitter.eligible import Eligible, Shelf
from outfitter.models.base import Query
from outfitter.models.blend.scorer import Reader
from outfitter.ranking.tiers import ANY_KIND
from outfitter.shoppers import Shopper
from outfitter.store import Stored
from outfitter_training.models.blend.held import Held
from outfitter_training.run import Run

LENGTH: Final = 24
_CHUNK: Final = 2_000


def shopper_lists(arrays: dict[str, Stored], content: dict[str, Stored], histories: Rows, run: Run) -> Rows:
    """Stock plays no part: it will have changed by the time that a list is shown."""
    shoppers = np.arange(len(histories))
    chunks = [histories.take(shoppers[start : start + _CHUNK]) for start in shoppers[::_CHUNK]]
    parts = list(
        run.track(run.map_on_cores(_lists, (arrays, content), chunks), "Ranking for each shopper", len(chunks))
    )
    return Rows(
        np.concatenate([[0], *(part.sizes for part in parts)]).cumsum(),
        np.concatenate([NO_ITEMS, *(part.items for part in parts)]),
        np.concatenate([NO_SCORES, *(part.weights for part in parts)]),
    )


def _lists(model: tuple[dict[str, Stored], dict[str, Stored]], histories: Rows) -> Rows:
    reader = Reader(Held(model[0]), Content(Held(model[1])))
    shelf = Shelf.of_everything(np.zeros(reader.item_count, np.uint8))
    items, scores = [], []
    for row in range(len(histories)):
        shopper = Shopper(*histories[row])
        reading = reader.read(Query(shopper.items, shopper.weights))
        pool = reading.pool(Eligible(shelf, ANY_KIND, shopper.bought))
        pool_scores = reading.score(pool)
        best = best_first(pool_scores)[:LENGTH]
        items.append(pool[best])
        scores.append(pool_scores[best])
    return Rows(np.cumsum([0, *map(len, items)]), np.concatenate(items), np.concatenate(scores))
