"""Held-out questions turned into rows of signals, by the very code that serves."""

from dataclasses import dataclass, fields
from typing import Final, Self

import numpy as np
from numpy.typing import NDArray

from outfitter.arrays import Floats, Mask
from outfitter.content import Content
from outfitter.eligible import Eligible, Shelf, among
from outfitter.models.base import Query
from outfitter.models.blend.scorer import Reader
from outfitter.models.blend.signals import SIGNAL_COUNT
from outfitter.ranking.tiers import ANY_KIND
from outfitter.store import Stored
from outfitter_training.models.blend.held import Held
from outfitter_training.models.blend.lessons import Lessons, Question

FROM_POOL: Final = 44
FROM_CATALOG: Final = 19
WIDTH: Final = 1 + FROM_POOL + FROM_CATALOG
ABSENT: Final = -1e4


@dataclass(frozen=True)
class Examples:
    """For each question: its answer, some rivals from its pool and some from the rest of the catalog.

    An offset is the log of how many items a row stands for. With it, a softmax over these few estimates the one over
    the whole catalog, so one network is right both for a search and for any `candidates`.
    """

    signals: NDArray[np.float16]
    offsets: Floats
    retrieved: Mask
    sources: NDArray[np.int64]

    @classmethod
    def joined(cls, parts: list[Self]) -> Self:
        return cls(*(np.concatenate([getattr(part, field.name) for part in parts]) for field in fields(cls)))

    def __len__(self) -> int:
        return len(self.sources)


def examples(
    arrays: dict[str, Stored],
    content: dict[str, Stored],
    lessons: Lessons,
    questions: list[Question],
    random: np.random.Generator,
) -> Examples:
    reader = Reader(Held(arrays), Content(Held(content)))
    item_count = reader.item_count
    kinds = np.zeros(item_count, np.uint8) if lessons.alternatives is None else lessons.alternatives[1]
    shelf = Shelf.of_everything(kinds)
    rows = np.zeros((len(questions), WIDTH, SIGNAL_COUNT), np.float16)
    offsets = np.full((len(questions), WIDTH), ABSENT, np.float32)
    retrieved = np.zeros(len(questions), np.bool_)
    for number, question in enumerate(questions):
        allowed = ANY_KIND
        if lessons.alternatives is not None:
            allowed = ANY_KIND & ~lessons.alternatives[2][kinds[question.items]].any(axis=0)
        reading = reader.read(Query(question.items, question.weights))
        pool = reading.pool(Eligible(shelf, allowed, question.items))
        retrieved[number] = question.answer in pool
        near = random.permutation(pool[pool != question.answer])[:FROM_POOL]
        far = random.integers(item_count, size=FROM_CATALOG, dtype=np.int32)
        near_offset, far_offset = np.log(max(len(pool) / FROM_POOL, 1)), np.log(item_count / FROM_CATALOG)

        items = np.concatenate([[question.answer], near, far]).astype(np.int32)
        places = np.r_[: 1 + len(near), 1 + FROM_POOL : WIDTH]
        rows[number, places] = reading.describe(items)
        offsets[number, 0] = near_offset if retrieved[number] else far_offset
        offsets[number, 1 : 1 + len(near)] = near_offset
        counted = among(far, np.concatenate([pool, question.items, items[:1]]))
        offsets[number, 1 + FROM_POOL :] = np.where(counted, ABSENT, far_offset)
    return Examples(rows, offsets, retrieved, np.array([question.source for question in questions], np.int64))
