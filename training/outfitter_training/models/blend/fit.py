"""The blend's trainer: cross-fit the signals, learn how to weigh them, then fit them once more on everything."""

import tempfile
from itertools import islice
from pathlib import Path
from typing import Final

import numpy as np
import torch

from outfitter.content import Content
from outfitter.models.base import Job
from outfitter.models.blend.scorer import Reader
from outfitter.store import Part
from outfitter_training.evidence import Evidence
from outfitter_training.models.base import Fitted
from outfitter_training.models.blend import ranker
from outfitter_training.models.blend.examples import Examples, examples
from outfitter_training.models.blend.fixed import fixed_network
from outfitter_training.models.blend.lessons import Lessons
from outfitter_training.models.blend.parts import Parts
from outfitter_training.device import torch_device
from outfitter_training.run import Run

# With fewer outfits or histories than this, a network would learn noise, and fixed weights do better.
FEWEST_SETS: Final = 300
QUESTIONS: Final = 20_000
MOST_FOLDS: Final = 6


def for_completing(evidence: Evidence, run: Run) -> Fitted:
    return _fit("complete", evidence, run)


def for_ranking(evidence: Evidence, run: Run) -> Fitted:
    return _fit("rank", evidence, run)


def _fit(job: Job, evidence: Evidence, run: Run) -> Fitted:
    random, lessons = run.random(f"blend {job}"), Lessons.of(job, evidence)
    learned = lessons.usable_sets >= FEWEST_SETS
    with torch_device(run.threads) as device, torch.random.fork_rng():
        torch.manual_seed(random.integers(2**31))
        parts = Parts(lessons, evidence, learned, device)
        if learned:
            held_out = cross_fitted(parts, lessons, evidence, run, random)
            network, figures = ranker.fit_ranker(held_out, ranker.Settings(), run, random, device)
        else:
            network, figures = fixed_network(job, parts.attributes), {}
        arrays = parts.fitted(lessons, random) | network.stored("network")
    settings = {"weights": "learned" if learned else "fixed", "attributes": parts.attributes.names}
    return Fitted("blend", arrays, settings, figures)


def cross_fitted(parts: Parts, lessons: Lessons, evidence: Evidence, run: Run, random: np.random.Generator) -> Examples:
    found: list[Examples] = []
    with tempfile.TemporaryDirectory() as folder:
        content = Part(Path(folder, "content"))
        content.write(evidence.stored_content)
        folds = islice(lessons.folds(QUESTIONS, random), MOST_FOLDS)
        for kept, questions in run.track(folds, f"Cross-fitting signals to {lessons.job}", MOST_FOLDS):
            fold = Part(Path(folder, str(len(found))))
            fold.write(parts.fitted(kept, random))
            found.append(examples(Reader(fold, Content(content)), kept, questions, random))
            if sum(map(len, found)) >= 0.8 * QUESTIONS:
                break
    return Examples.joined(found)
