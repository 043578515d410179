"""A beam search that fills a template, scoring each piece against all those chosen before it."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Final

import numpy as np

from outfitter.looks.plans import Plan
from outfitter.looks.templates import Template
from outfitter.looks.wardrobe import Piece, Wardrobe
from outfitter.models.base import Query
from outfitter.ranking.judge import Judge

# The first look gets the wider search. Later ones are chosen for variety as much as for score.
FIRST_BEAM: Final = 2
TRIED_AT_EACH_STEP: Final = 8
# What it costs, in the model's points, to use a piece or a template once more.
PIECE_REUSE: Final = 4.0
TEMPLATE_REUSE: Final = 0.5
USUALNESS: Final = 0.5
_CENT: Final = 1e-6


@dataclass(slots=True)
class Draft:
    pieces: tuple[Piece, ...]
    score: float
    spent: float


class Stylist:
    """Makes one look after another, each unlike those before. So more looks begin with the same ones."""

    def __init__(self, wardrobe: Wardrobe) -> None:
        self._wardrobe = wardrobe
        self._given = tuple(wardrobe.described(wardrobe.given, [0.0] * len(wardrobe.given)))
        self._budget = np.inf if wardrobe.budget is None else wardrobe.budget + _CENT
        self._used: Counter[int] = Counter()
        self._made: set[frozenset[int]] = set()

    def note(self, added: list[int]) -> bool:
        """Counts a look as shown. False if it already was."""
        if frozenset(added) in self._made:
            return False
        self._made.add(frozenset(added))
        self._used.update(added)
        return True

    def looks(self, plan: Plan) -> Iterator[tuple[Piece, ...]]:
        """The pieces that each look adds, with the score of each given those before it."""
        cheapest = {role: min(piece.price for piece in pieces) for role, pieces in plan.pieces.items() if pieces}
        repeats = {
            template: 0
            for template in plan.templates
            if sum(cheapest.get(role, np.inf) for role in template.roles) < self._budget
        }
        while repeats:
            best = {role: max(piece.score - self._cost(piece) for piece in plan.pieces[role]) for role in cheapest}
            template = max(repeats, key=lambda template: _promise(template, best) - TEMPLATE_REUSE * repeats[template])
            roles = sorted(template.roles, key=best.__getitem__, reverse=True)
            pieces = self._filled(roles, plan, cheapest)
            if pieces is not None and self.note([piece.item for piece in pieces]):
                repeats[template] += 1
                yield pieces
            else:
                del repeats[template]

    def _filled(self, roles: list[int], plan: Plan, cheapest: dict[int, float]) -> tuple[Piece, ...] | None:
        beam, width = [Draft((), 0, 0)], 1 if self._made else FIRST_BEAM
        for step, role in enumerate(roles):
            room = self._budget - sum(cheapest[later] for later in roles[step + 1 :])
            drafts = [longer for draft in beam for longer in self._longer(draft, plan, role, room)]
            if step + 1 == len(roles):
                drafts = [d for d in drafts if frozenset(piece.item for piece in d.pieces) not in self._made]
            if not drafts:
                return None
            beam = sorted(drafts, key=lambda draft: -draft.score)[:width]
        return beam[0].pieces

    def _longer(self, draft: Draft, plan: Plan, role: int, room: float) -> list[Draft]:
        worn = self._given + draft.pieces
        clashing = plan.clashes[[piece.kind for piece in worn]].any(axis=0).tolist()
        items, places = {piece.item for piece in worn}, {piece.place for piece in worn} - {0}
        if draft.pieces:
            chosen = np.array([piece.item for piece in draft.pieces], np.int32)
            items.update(self._wardrobe.judge.catalog.names.colourways(chosen).tolist())
        fitting = [
            piece
            for piece in plan.pieces[role]
            if not (
                clashing[piece.kind] or piece.item in items or piece.place in places or draft.spent + piece.price > room
            )
        ]
        fitting = sorted(fitting, key=lambda piece: self._cost(piece) - piece.score)[:TRIED_AT_EACH_STEP]
        if draft.pieces and fitting:
            candidates = np.array([piece.item for piece in fitting], np.int32)
            scores = self._wardrobe.boosts.applied(candidates, self._judge_of(worn).score(candidates))
            fitting = [
                Piece(p.item, score, p.price, p.kind, p.place)
                for p, score in zip(fitting, scores.tolist(), strict=True)
            ]
        return [
            Draft((*draft.pieces, piece), draft.score + piece.score - self._cost(piece), draft.spent + piece.price)
            for piece in fitting
        ]

    def _judge_of(self, worn: tuple[Piece, ...]) -> Judge:
        judge = self._wardrobe.judge
        if not self._given:
            return judge
        outfit = judge.catalog.as_query(
            np.array([piece.item for piece in worn], np.int32), np.ones(len(worn), np.float32)
        )
        return Judge(judge.scorer, Query(*outfit, taste=judge.query.taste), judge.catalog)

    def _cost(self, piece: Piece) -> float:
        return PIECE_REUSE * self._used.get(piece.item, 0)


def _promise(template: Template, best: dict[int, float]) -> float:
    """By the mean, so that long and short looks compete evenly."""
    return USUALNESS * template.usual + sum(best[role] for role in template.roles) / max(len(template.roles), 1)
