"""Reads each table of a shop folder and gives its columns their types."""

from collections import Counter
from pathlib import Path

import numpy as np
import polars as pl

from outfitter import columns as c
from outfitter.arrays import Floats
from outfitter.errors import ShopError
from outfitter_training.shop.tables import INTERACTIONS, LINKS, OUTFITS, VARIANTS, Tables

_SOLD_OUT = ["false", "no", "0"]


def read_tables(folder: Path) -> Tables:
    catalog = _read(folder, "catalog")
    if catalog is None:
        raise ShopError(f"{folder} has no catalog.csv, catalog.parquet or catalog.jsonl.")
    if c.PRICE in catalog.columns:
        catalog = catalog.with_columns(pl.col(c.PRICE).cast(pl.Float64))
    if catalog.schema.get(c.TAGS) == pl.String:
        catalog = catalog.with_columns(pl.col(c.TAGS).str.split("|"))
    catalog = catalog.with_columns(pl.col(c.ITEM_ID).cast(pl.String), _stock(catalog))

    def table(name: str, schema: pl.Schema) -> pl.DataFrame:
        found = _read(folder, name)
        if found is None:
            return schema.to_frame()
        found = found.with_columns(_stock(found))
        if found.schema.get(c.TIMESTAMP) == pl.String:
            found = found.with_columns(pl.col(c.TIMESTAMP).str.to_datetime(time_zone="UTC"))
        return found.select((pl.col(n) if n in found else pl.lit(None)).cast(t).alias(n) for n, t in schema.items())

    interactions = table("interactions", INTERACTIONS).with_columns(pl.col(c.EVENT).fill_null(c.PURCHASE))
    links = table("links", LINKS).with_columns(pl.col(c.KIND).fill_null("complement"))
    variants, outfits = table("variants", VARIANTS), table("outfits", OUTFITS)
    return Tables(folder, catalog, variants, outfits, interactions, links, _vectors(folder, catalog), Counter())


def _stock(table: pl.DataFrame) -> pl.Expr:
    if c.IN_STOCK not in table.columns:
        return pl.lit(True).alias(c.IN_STOCK)
    return ~pl.col(c.IN_STOCK).cast(pl.String).str.to_lowercase().is_in(_SOLD_OUT).fill_null(False)


def _read(folder: Path, name: str) -> pl.DataFrame | None:
    if (path := folder / f"{name}.csv").exists():
        return pl.read_csv(path, infer_schema=False)
    if (path := folder / f"{name}.parquet").exists():
        return pl.read_parquet(path)
    if (path := folder / f"{name}.jsonl").exists():
        return pl.read_ndjson(path, infer_schema_length=None)
    return None


def _vectors(folder: Path, catalog: pl.DataFrame) -> Floats | None:
    if not (path := folder / "vectors.npz").exists():
        return None
    with np.load(path) as arrays:
        ids, given = pl.Series(arrays[c.ITEM_ID].astype(str)), arrays["vectors"]
    rows = catalog[c.ITEM_ID].replace_strict(ids, np.arange(len(ids)), default=-1, return_dtype=pl.Int64).to_numpy()
    vectors: Floats = given[rows].astype(np.float32)
    vectors[rows < 0] = 0
    return vectors
