"""Builds the Annoy indexes that scorers map."""

from typing import Final

from annoy import AnnoyIndex

from outfitter.arrays import Floats
from outfitter_training.run import Run

TREES: Final = 10


def angular_index(points: Floats, run: Run) -> AnnoyIndex:
    index = AnnoyIndex(points.shape[1], "angular")
    index.set_seed(int(run.random("index").integers(1, 2**31)))
    for number, point in enumerate(points):
        index.add_item(number, point.tolist())
    # Several threads would number the nodes in the order they finish, and searches would not repeat.
    index.build(TREES, n_jobs=1)
    return index
