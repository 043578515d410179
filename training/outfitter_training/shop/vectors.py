"""Reads `vectors.npz`, the visual features that a shop brings itself."""

import zlib
from collections import Counter
from pathlib import Path
from zipfile import BadZipFile, is_zipfile

import numpy as np
import polars as pl

from outfitter import columns as c
from outfitter.arrays import Floats
from outfitter.errors import ShopError
from outfitter_training.shop.files import reading


def read_vectors(path: Path, items: pl.Series, left_out: Counter[str]) -> Floats:
    """One row for each of `items`, all zero for an item that has none."""
    ids, given = _arrays(path)
    rows = items.replace_strict(ids, np.arange(len(ids)), default=-1, return_dtype=pl.Int64).to_numpy()
    found = int((rows >= 0).sum())
    if 2 * found < min(len(ids), len(items)):
        stray = ids.filter(~ids.is_in(items.implode()))[0]
        raise ShopError(f"most ids in {path} are not in the catalog, such as {stray!r}. Its ids look like {items[0]!r}")
    with np.errstate(over="ignore"):
        vectors: Floats = given[rows].astype(np.float32, copy=False)
    vectors[rows < 0] = 0
    broken = ~np.isfinite(vectors).all(axis=1)
    vectors[broken] = 0
    left_out["vectors of an item that the catalog lacks"] += len(ids) - found
    left_out["vectors with a value that is not finite"] += int(broken.sum())
    return vectors


def _arrays(path: Path) -> tuple[pl.Series, Floats]:
    how = "write it with numpy.savez(path, item_id=numpy.array(ids, dtype=str), vectors=vectors)"
    with reading(path):
        if not is_zipfile(path):
            raise ShopError(f"{path} is not an .npz file, or is cut short: {how}")
        try:
            with np.load(path, allow_pickle=False) as arrays:
                names, given = arrays[c.ITEM_ID], arrays["vectors"]
        except (KeyError, ValueError, EOFError, BadZipFile, zlib.error) as error:
            raise ShopError(f"cannot read {path} ({error}): {how}") from error
    if names.ndim != 1 or given.ndim != 2 or len(names) != len(given) or not given.size:
        raise ShopError(f"{path} needs one row of vectors for each item_id, but has {given.shape} for {names.shape}")
    if names.dtype.kind not in "USiu" or given.dtype.kind not in "fiub":
        raise ShopError(f"{path} needs text in item_id and numbers in vectors, but has {names.dtype} and {given.dtype}")
    ids = pl.Series(names).cast(pl.String).str.strip_chars()
    if len(twice := ids.filter(ids.is_duplicated())):
        raise ShopError(f"{path} has two vectors for {twice[0]!r}")
    return ids, given
