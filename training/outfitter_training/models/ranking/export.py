"""Turns the vectors of any inner-product model into what the `factors` scorer maps."""

from typing import Final

import numpy as np
from annoy import AnnoyIndex

from outfitter.arrays import Floats, Rows
from outfitter.models.factors import pooling
from outfitter.store import Stored
from outfitter_training.evidence import as_matrix
from outfitter_training.run import Run

TREES: Final = 10


def export_factors(items: Floats, queries: Floats, held: Rows, run: Run, *, shoppers: bool) -> dict[str, Stored]:
    """The arrays for `Fitted("factors", ...)`, of a model that scores `queries[row] @ items[item]`.

    `held[row]` lists the items that `queries[row]` was trained on, from which new lists learn to be folded in.
    With `shoppers`, the rows are the shoppers of `Evidence.histories`, who keep their vectors. An item's bias is one
    more column of `items`, facing a column of ones in `queries`.
    """
    items, queries = np.asarray(items, np.float32), np.asarray(queries, np.float32)
    fold, average = _fold_in(items, queries, held)
    index, probe = _index(items, queries, run)
    return {
        "items": items,
        "shoppers": queries if shoppers else queries[:0],
        "fold": fold,
        "average": average,
        "probe": probe,
        "search_depth": np.array([3000]),
        "index": index,
    }


def _fold_in(items: Floats, queries: Floats, held: Rows) -> tuple[Floats, Floats]:
    """A ridge regression from a list's pooled item vectors to its trained vector: the matrix and the intercept."""
    totals = np.bincount(held.row_of_entry, held.weights, len(held)).astype(np.float32)
    shares = Rows(held.starts, held.items, pooling(held.weights, totals[held.row_of_entry]))
    pooled = as_matrix(shares, len(items)) @ items
    centre, average = pooled.mean(axis=0), queries.mean(axis=0)
    pooled -= centre
    gram = (pooled.T @ pooled).astype(np.float64)
    ridge = (1e-3 * gram.diagonal().mean() + 1e-9) * np.eye(len(gram))
    fold = np.linalg.solve(gram + ridge, pooled.T @ (queries - average)).astype(np.float32)
    return fold, average - centre @ fold


def _index(items: Floats, queries: Floats, run: Run) -> tuple[AnnoyIndex, Floats]:
    """An index whose nearest angles are the largest inner products, and the matrix that turns a query to face it."""
    spread, axes = np.linalg.eigh((queries.T @ queries).astype(np.float64) / len(queries))
    stretch = np.sqrt(spread + 1e-4 * spread.max() + 1e-12)
    points = (items - items.mean(axis=0)) @ (axes * stretch).astype(np.float32)
    squares = np.vecdot(points, points)
    points = np.column_stack([points, np.sqrt(squares.max() - squares)])
    index = AnnoyIndex(points.shape[1], "angular")
    index.set_seed(int(run.random("index").integers(1, 2**31)))
    for item, point in enumerate(points):
        index.add_item(item, point.tolist())
    # Several threads would number the nodes in the order they finish, and searches would not repeat.
    index.build(TREES, n_jobs=1)
    return index, np.pad(axes / stretch, [(0, 0), (0, 1)]).astype(np.float32)
