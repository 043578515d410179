"""Laying vectors out for `ClusteredVectors`."""

from typing import Final

import numpy as np

from outfitter.arrays import Floats, Rows, best_first, unit
from outfitter.store import Stored
from outfitter_training.nearest import centroids, clusters

CLUSTER_SIZE: Final = 64


def clustered(
    name: str, vectors: Floats, priors: Floats, random: np.random.Generator, head: int = 0
) -> dict[str, Stored]:
    """The `head` items with the highest priors make a cluster of their own, which every search looks at first."""
    count = max(1, min(len(vectors) // CLUSTER_SIZE, int(2 * len(vectors) ** 0.5)))
    labels = clusters(unit(vectors), count, random) + 1
    labels[best_first(priors)[:head]] = 0
    # Items with no vector, or with the same one, would make one cluster that costs a whole scan to look at.
    members = Rows.grouped(labels[best_first(priors)], best_first(priors), None, count + 1)
    place = np.arange(len(vectors)) - members.starts[members.row_of_entry]
    is_first = place % max(head, 3 * len(vectors) // count) == 0
    items, labels = members.items, np.cumsum(is_first, dtype=np.int32) - 1

    starts = np.append(np.flatnonzero(is_first), len(items))
    centre_priors = np.log(np.bincount(labels, np.exp(priors[items] - priors.max())) / np.diff(starts))
    if head:
        centre_priors[0] = 1e9
    return {
        f"{name}.vectors": vectors[items],
        f"{name}.items": items,
        f"{name}.position": np.argsort(items).astype(np.int32),
        f"{name}.priors": priors[items].astype(np.float32),
        f"{name}.starts": starts,
        f"{name}.centres": centroids(vectors[items], labels, len(starts) - 1),
        f"{name}.centre_priors": centre_priors.astype(np.float32),
    }
