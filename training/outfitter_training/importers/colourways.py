"""Gathers a shop's variants, one for each size and colour, into items, one for each colour."""

import polars as pl

from outfitter import columns as c
from outfitter_training.importers.imported import without_empty_columns
from outfitter_training.shop.tables import VARIANTS


def catalog_and_variants(rows: pl.DataFrame) -> dict[str, pl.DataFrame]:
    """`rows` has a variant's columns and its item's. An item costs what its cheapest variant in stock does."""
    price, in_stock = pl.col(c.PRICE), pl.col(c.IN_STOCK)
    described = [name for name in rows.columns if name not in (*VARIANTS, c.PRICE)]
    catalog = rows.group_by(c.ITEM_ID, maintain_order=True).agg(
        pl.col(described).drop_nulls().first(), price.filter(in_stock).min().fill_null(price.min()), in_stock.any()
    )
    order = [name for name in c.CATALOG if name in catalog.columns]
    catalog = without_empty_columns(catalog.select(*order, pl.exclude(order)))
    return {"catalog": catalog, "variants": rows.select(VARIANTS.names())}
