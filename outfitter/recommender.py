"""What `outfitter.open` returns."""

from collections.abc import Sequence
from typing import Any, cast

from outfitter.answers import Answer, LooksAnswer
from outfitter.engine import Engine
from outfitter.requests import CompleteRequest, LooksRequest, Question, RankRequest, SimilarRequest
from outfitter.validation import parse


class Recommender:
    """The service's answers, from Python. Each method takes its route's fields. Safe to call from several threads."""

    def __init__(self, engine: Engine) -> None:
        self.engine = engine

    def complete(self, items: Sequence[str | int], **fields: Any) -> Answer:
        """What goes with `items`."""
        request = parse(CompleteRequest, {"items": items, **fields})
        return cast(Answer, self._ask(Question(request, request.user_id)))

    def rank(self, user_id: str | int | None = None, **fields: Any) -> Answer:
        """What this shopper, or a visitor with a `history`, will want."""
        return cast(Answer, self._ask(Question(parse(RankRequest, fields), None if user_id is None else str(user_id))))

    def similar(self, item_id: str | int, **fields: Any) -> Answer:
        """What could take this piece's place."""
        request = parse(SimilarRequest, fields)
        return cast(Answer, self._ask(Question(request, request.user_id, str(item_id))))

    def looks(self, items: Sequence[str | int], **fields: Any) -> LooksAnswer:
        """Whole outfits around `items`."""
        request = parse(LooksRequest, {"items": items, **fields})
        return cast(LooksAnswer, self._ask(Question(request, request.user_id)))

    def _ask(self, question: Question) -> Answer | LooksAnswer:
        return self.engine.answer(question, self.engine.trained.shoppers.find(question.user_id))
