"""The one path from a question to an answer. The service, Python callers, `evaluate` and `export` all take it."""

from collections.abc import Sequence
from typing import Any, cast

import numpy as np

from outfitter.answers import Answer, Item
from outfitter.arrays import NO_ITEMS, Ints
from outfitter.catalog import Catalog
from outfitter.models.base import Job, Query
from outfitter.ranking import tiers
from outfitter.ranking.ids import IdReader
from outfitter.ranking.judge import Judge
from outfitter.ranking.page import UNKNOWN, Page, Setting, page
from outfitter.requests import CompleteRequest, ListRequest, Question, RankRequest, Request
from outfitter.shoppers import BOUGHT, STRANGER, Shopper
from outfitter.trained import FALLBACK, Trained


class Engine:
    """A trained version, with the catalog and the approved looks as they stand. It never changes, so threads share it."""

    def __init__(self, trained: Trained, catalog: Catalog, approved: Sequence[Sequence[str]] = ()) -> None:
        self.trained = trained
        self.catalog = catalog
        self.approved = approved

    def warm(self) -> None:
        """Asks each model once, so that no caller waits for a kernel to compile or an index to be built."""
        items = self.catalog.names.ids[:2]
        requests: list[Request] = [RankRequest(history=items[:1], model=name) for name in self.trained.scorers["rank"]]
        for name in self.trained.scorers["complete"]:
            requests.append(CompleteRequest(items=items[:1], model=name, history=items[1:]))
            requests.append(CompleteRequest(items=items[:1], model=name, candidates=[*items, ""]))
        for request in requests:
            self.answer(Question(request), STRANGER)

    def answer(self, question: Question, shopper: Shopper) -> Answer:
        request = question.request
        assert isinstance(request, ListRequest)
        ids = IdReader(self.catalog)
        given = ids.one_each(getattr(request, "items", None))
        visited = ids.one_each(request.history)
        not_searched = shopper.bought
        if visited:
            not_searched = np.concatenate([not_searched, np.array(visited, np.int32)])
            shopper = shopper.after(visited, [BOUGHT] * len(visited))
        taste = self._query(shopper.items, shopper)

        if isinstance(request, CompleteRequest):
            pieces = np.array(list(dict.fromkeys(given)), np.int32)
            model, judge = self._judge("complete", request, self._query(pieces, taste=taste), taste)
            kinds = tiers.ONE_TIER
            if model == "blend":
                kinds = tiers.wearable_with(pieces, self.catalog, self.trained.facts, request.filter)
            not_searched = np.concatenate([not_searched, self.catalog.names.colourways(given)])
            setting = Setting(judge, kinds, ids.every(request.items), not_searched)
        else:
            model, judge = self._judge("rank", request, taste, None)
            setting = Setting(judge, tiers.ONE_TIER, NO_ITEMS, not_searched)

        shown = self._shown(page(request, setting, ids), request)
        return {"items": shown, "model": model, "version": self.trained.name, "unknown": list(ids.unknown)}

    def _query(self, items: Ints, shopper: Shopper | None = None, taste: Query | None = None) -> Query | None:
        if not len(items):
            return None
        weights = np.ones(len(items), np.float32) if shopper is None else shopper.weights
        trained = self.catalog.as_trained(items)
        if trained is not items:
            # Two new items may share a stand-in: its last place counts.
            last = np.sort(len(items) - 1 - np.unique(trained[::-1], return_index=True)[1])
            trained, weights = trained[last], weights[last]
        if shopper is None:
            return Query(trained, weights, taste=taste)
        return Query(trained, weights, shopper.row, min(shopper.unseen, len(trained)))

    def _judge(self, job: Job, request: Request, query: Query | None, taste: Query | None) -> tuple[str, Judge]:
        """The fallback chain: the model asked for; with no known piece, the shopper's taste; then best-sellers."""
        model = self.trained.model(job, request.model)
        if query is None and taste is not None and model != FALLBACK:
            job, model, query = "rank", self.trained.defaults["rank"], taste
        if query is None:
            model, query = FALLBACK, Query(NO_ITEMS, np.empty(0, np.float32))
        return model, Judge(self.trained.scorers[job][model], query, self.catalog)

    def _shown(self, listed: Page, request: Request) -> list[Item]:
        shown: list[dict[str, Any]] = [
            {"item_id": name, "score": score} for name, score in zip(listed.names, listed.scores, strict=True)
        ]
        if request.fields:
            items = np.array(listed.items, np.int32)
            for name in request.fields:
                cells = self.catalog.column(name, "fields").at(np.maximum(items, 0))
                for entry, item, cell in zip(shown, listed.items, cells, strict=True):
                    entry.setdefault(name, None if item == UNKNOWN else cell)
        return cast(list[Item], shown)
