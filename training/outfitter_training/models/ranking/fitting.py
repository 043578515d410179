"""What the ranking trainers share: a validation item per shopper, early stopping, and the export."""

from dataclasses import dataclass
from typing import Any, Final, Protocol, Self

import numpy as np

from outfitter.arrays import Floats, Ints, Rows
from outfitter.errors import MissingDataError
from outfitter_training.evidence import Evidence
from outfitter_training.models.base import Fitted
from outfitter_training.models.ranking.export import export_factors
from outfitter_training.models.ranking.sampling import Numbers
from outfitter_training.run import Run

MOST_VALIDATED: Final = 2_000
# With fewer validation items than this, the AUC moves by chance and every epoch is run.
FEWEST_TO_STOP_ON: Final = 200
PATIENCE: Final = 3
LEAST_GAIN: Final = 3e-4
_NEGATIVES: Final = 500


class Learner(Protocol):
    def epoch(self, histories: Rows) -> None: ...

    def vectors(self) -> tuple[Floats, Floats]:
        """Items and shoppers, such that a score is one inner product."""


@dataclass(frozen=True)
class Validation:
    """One random item of each of some shoppers, to be ranked against a sample of the catalog."""

    training: Rows
    shoppers: Numbers
    items: Ints
    negatives: Numbers

    @classmethod
    def split(cls, evidence: Evidence, run: Run) -> Self:
        histories, random = evidence.histories, run.random("validation")
        if not len(histories.items):
            raise MissingDataError("this model learns from shoppers, and the shop has no `interactions` file")
        able = np.flatnonzero(histories.sizes >= 3)
        shoppers = random.permutation(able)[: min(MOST_VALIDATED, len(able) // 4)]
        entries = histories.starts[shoppers] + random.integers(histories.sizes[shoppers])
        kept = np.ones(len(histories.items), np.bool_)
        kept[entries] = False
        negatives = random.permutation(evidence.item_count)[:_NEGATIVES]
        return cls(histories.where(kept), shoppers, histories.items[entries], negatives)

    def auc(self, items: Floats, shoppers: Floats) -> float:
        tastes = shoppers[self.shoppers]
        margins = np.vecdot(tastes, items[self.items])[:, None] - tastes @ items[self.negatives].T
        return float(np.sign(margins).mean() + 1) / 2


def fit(
    learner: Learner, validation: Validation, evidence: Evidence, run: Run, epochs: int, settings: dict[str, Any]
) -> Fitted:
    """Trains until the validation AUC stops rising, then once more with the validation items put back."""
    curve: list[float] = []
    for _ in run.track(range(epochs - 1), "Learning shoppers' tastes", epochs - 1):
        learner.epoch(validation.training)
        if len(validation.shoppers) >= FEWEST_TO_STOP_ON:
            curve.append(round(validation.auc(*learner.vectors()), 4))
            if len(curve) > PATIENCE and max(curve[-PATIENCE:]) < max(curve[:-PATIENCE]) + LEAST_GAIN:
                break
    learner.epoch(evidence.histories)
    arrays = export_factors(*learner.vectors(), evidence.histories, run, shoppers=True)
    return Fitted("factors", arrays, settings | {"auc_by_epoch": curve}, {"auc": curve[-1]} if curve else {})
