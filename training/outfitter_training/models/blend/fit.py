"""The blend's trainer: cross-fit the signals, learn how to weigh them, then fit them once more on everything."""

from collections.abc import Iterator
from itertools import islice
from typing import Any, Final

import numpy as np

from outfitter.models.base import Job
from outfitter.store import Stored
from outfitter_training.evidence import Evidence
from outfitter_training.models.base import Fitted
from outfitter_training.models.blend.examples import Examples, examples
from outfitter_training.models.blend.fixed import fixed_network
from outfitter_training.models.blend.lessons import Lessons, Question
from outfitter_training.models.blend.lists import shopper_lists
from outfitter_training.models.blend.parts import Parts
from outfitter_training.models.blend.ranker import fit_ranker
from outfitter_training.run import Run

# With fewer outfits or histories than this, a network would learn noise, and fixed weights do better.
FEWEST_SETS: Final = 300
QUESTIONS: Final = 40_000
# Each fold costs a fit, and gives fewer questions the smaller the shop is.
FEWEST_FOLDS, SETS_PER_FOLD, MOST_FOLDS = 4, 500, 10

Fold = tuple[Lessons, list[Question] | None, np.random.Generator]


def for_completing(evidence: Evidence, run: Run) -> Fitted:
    return _fit("complete", evidence, run)


def for_ranking(evidence: Evidence, run: Run) -> Fitted:
    return _fit("rank", evidence, run)


def _fit(job: Job, evidence: Evidence, run: Run) -> Fitted:
    random, lessons = run.random(f"blend {job}"), Lessons.of(job, evidence)
    parts = Parts(lessons, evidence, learned=lessons.usable_sets >= FEWEST_SETS)
    arrays, held_out = cross_fitted(parts, lessons, run, random)
    if held_out is not None:
        network, figures = fit_ranker(held_out, run, random)
    else:
        network, figures = fixed_network(job, parts.attributes), {}
    del held_out  # the largest thing that training holds
    arrays |= network.stored("network")
    if job == "rank":
        arrays["shopper_lists"] = shopper_lists(arrays, parts.content, evidence.whole_histories, run)
    settings = {"weights": "learned" if parts.learned else "fixed", "attributes": parts.attributes.names}
    return Fitted("blend", arrays, settings, figures)


def cross_fitted(
    parts: Parts, lessons: Lessons, run: Run, random: np.random.Generator
) -> tuple[dict[str, Stored], Examples | None]:
    """The arrays fitted on everything, and the folds' examples if the shop has enough to learn from."""
    whole: Fold = lessons, None, random.spawn(1)[0]
    folds = [whole, *(_enough_folds(lessons, random) if parts.learned else ())]
    arrays, *held_out = run.track(
        run.map_on_cores(_fitted, parts, folds), f"Fitting signals to {lessons.job}", len(folds)
    )
    return arrays, Examples.joined(held_out) if held_out else None


def _enough_folds(lessons: Lessons, random: np.random.Generator) -> Iterator[Fold]:
    asked, most = 0, min(max(len(lessons.sets) // SETS_PER_FOLD, FEWEST_FOLDS), MOST_FOLDS)
    for kept, questions in islice(lessons.folds(QUESTIONS, random), most):
        yield kept, questions, random.spawn(1)[0]
        asked += len(questions)
        if asked >= 0.7 * QUESTIONS:
            return


def _fitted(parts: Parts, fold: Fold) -> Any:
    """The examples that a fold's questions give or, where nothing is held out, the arrays themselves."""
    lessons, questions, random = fold
    arrays = parts.fitted(lessons, random)
    return arrays if questions is None else examples(arrays, parts.content, lessons, questions, random)
