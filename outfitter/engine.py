"""The one path from a question to an answer. The service, Python callers, `evaluate` and `export` all take it."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from outfitter import columns as c
from outfitter.answers import Answer, Look, LooksAnswer
from outfitter.arrays import NO_ITEMS, NO_SCORES, Ints
from outfitter.catalog import Catalog
from outfitter.errors import NotFoundError
from outfitter.looks.building import Outfit, build_looks
from outfitter.models.base import Job, Query
from outfitter.models.likeness import Likeness
from outfitter.ranking import tiers
from outfitter.ranking.ids import IdReader
from outfitter.ranking.judge import Judge
from outfitter.ranking.page import Page, Setting, page
from outfitter.reasons import Explainer
from outfitter.requests import (
    CompleteRequest,
    ListRequest,
    LooksRequest,
    Question,
    RankRequest,
    Request,
    SimilarRequest,
)
from outfitter.shoppers import BOUGHT, STRANGER, Shopper
from outfitter.showing import shown
from outfitter.trained import FALLBACK, Trained


@dataclass(slots=True)
class Context:
    """A question with its ids read: the given pieces, and the shopper after this visit."""

    request: Request
    ids: IdReader
    worn: Ints
    # Every item that the given ids stand for, and what the shopper bought or has in `history`.
    given: Ints
    owned: Ints
    shopper: Shopper


class Engine:
    """A version, with the catalog and the approved looks as they stand. It never changes, so threads share it."""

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
        for request in (*requests, SimilarRequest(), LooksRequest(items=items[:1])):
            self.answer(Question(request, item_id=items[0]), STRANGER)

    def answer(self, question: Question, shopper: Shopper) -> Answer | LooksAnswer:
        request, context = question.request, self._context(question.request, shopper)
        if isinstance(request, LooksRequest):
            return self._looks(request, context)
        assert isinstance(request, ListRequest)
        liked = context.shopper.items
        if isinstance(request, CompleteRequest):
            model, setting = self._completing(context)
        elif isinstance(request, SimilarRequest):
            model, setting, liked = self._swapping(context, question.item_id or "")
        else:
            model, judge = self._judge("rank", request.model, self._taste(context.shopper))
            setting = Setting(judge, tiers.ONE_TIER, NO_ITEMS, context.owned)
        listed = page(request, setting, context.ids)
        explainer = self._explainer(request, context.worn, liked, listed.pinned)
        items = shown(listed, self.catalog, request.fields, explainer)
        return {"items": items, "model": model, "version": self.trained.name, "unknown": list(context.ids.unknown)}

    def _context(self, request: Request, shopper: Shopper) -> Context:
        ids, worn, given, owned = IdReader(self.catalog), NO_ITEMS, NO_ITEMS, shopper.bought
        if names := getattr(request, "items", None):
            worn, given = np.array(list(dict.fromkeys(ids.one_each(names))), np.int32), ids.every(names)
        if visited := ids.one_each(request.history):
            owned = np.concatenate([owned, ids.every(request.history)])
            shopper = shopper.after(visited, [BOUGHT] * len(visited))
        return Context(request, ids, worn, given, owned, shopper)

    def _completing(self, context: Context) -> tuple[str, Setting]:
        request, taste = context.request, self._taste(context.shopper)
        if taste is not None and not len(context.worn) and self.trained.model("complete", request.model) != FALLBACK:
            model, judge = self._judge("rank", None, taste)
        else:
            model, judge = self._judge("complete", request.model, self._outfit(context.worn, taste))
        kinds = tiers.ONE_TIER
        if model == "blend":
            kinds = tiers.wearable_with(context.worn, self.catalog, self.trained.facts, request.filter)
        not_searched = np.concatenate([context.owned, self.catalog.names.colourways(context.worn.tolist())])
        return model, Setting(judge, kinds, context.given, not_searched)

    def _swapping(self, context: Context, name: str) -> tuple[str, Setting, Ints]:
        item = self.catalog.pick(name)
        if item is None:
            raise NotFoundError(f"No item {name!r} in the catalog")
        trained, piece = self.trained, np.array([item], np.int32)
        model, rest = trained.model("complete", context.request.model), self._outfit(context.worn, None)
        likeness = Likeness(trained.facts, trained.company, rest and (trained.scorers["complete"][model], rest))
        query = Query(self.catalog.as_trained(piece), np.ones(1, np.float32), taste=self._taste(context.shopper))
        given = np.concatenate([context.given, context.ids.every([name])])
        kinds = tiers.in_place_of(item, self.catalog, trained.facts)
        return model, Setting(Judge(likeness, query, self.catalog), kinds, given, context.owned), piece

    def _looks(self, request: LooksRequest, context: Context) -> LooksAnswer:
        model, setting = self._completing(context)
        for name in request.fields or ():
            self.catalog.column(name, "fields")
        pinned, outfits = build_looks(request, setting, context.worn, context.ids, self.trained.facts, self.approved)
        looks = [self._look(outfit, context, pinned) for outfit in outfits]
        return {"looks": looks, "model": model, "version": self.trained.name, "unknown": list(context.ids.unknown)}

    def _look(self, outfit: Outfit, context: Context, pinned: Ints) -> Look:
        request, ids = context.request, self.catalog.names.ids
        items = [*context.worn.tolist(), *pinned.tolist(), *outfit.items]
        scores = [outfit.score] * (len(items) - len(outfit.items)) + outfit.scores
        explainer = self._explainer(request, np.array(items, np.int32), context.shopper.items, pinned)
        entries = shown(
            Page([ids[item] for item in items], items, scores, pinned), self.catalog, request.fields, explainer
        )
        look: Look = {"items": entries, "score": outfit.score}
        if c.PRICE in self.catalog.columns and not np.isnan(
            price := self.catalog.columns[c.PRICE].numbers[items].sum()
        ):
            look["price"] = round(float(price), 4)
        if outfit.approved:
            look["approved"] = True
        return look

    def _explainer(self, request: Request, worn: Ints, liked: Ints, pinned: Ints) -> Explainer | None:
        return Explainer(self.catalog, self.trained.facts, worn, liked, pinned) if request.explain else None

    def _outfit(self, items: Ints, taste: Query | None) -> Query | None:
        if not len(items):
            return None
        return Query(*self.catalog.as_query(items, np.ones(len(items), np.float32)), taste=taste)

    def _taste(self, shopper: Shopper) -> Query | None:
        if not len(shopper.items):
            return None
        items, weights = self.catalog.as_query(shopper.items, shopper.weights)
        return Query(items, weights, shopper.row, min(shopper.unseen, len(items)))

    def _judge(self, job: Job, asked: str | None, query: Query | None) -> tuple[str, Judge]:
        """The model asked for, or best-sellers when there is nothing to ask it about."""
        model = self.trained.model(job, asked)
        if query is None:
            model, query = FALLBACK, Query(NO_ITEMS, NO_SCORES)
        return model, Judge(self.trained.scorers[job][model], query, self.catalog)
