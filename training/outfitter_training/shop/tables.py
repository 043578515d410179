"""A shop as typed tables: first with ids as its files have them, then with items numbered."""

from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path
from typing import Final

import polars as pl

from outfitter import columns as c
from outfitter.arrays import Floats

ITEM: Final = "item"
RELATED: Final = "related"

VARIANTS: Final = pl.Schema({c.SKU: pl.String, c.ITEM_ID: pl.String, c.SIZE: pl.String, c.IN_STOCK: pl.Boolean})
OUTFITS: Final = pl.Schema({c.OUTFIT_ID: pl.String, c.ITEM_ID: pl.String})
INTERACTIONS: Final = pl.Schema(
    {
        c.USER_ID: pl.String(),
        c.ITEM_ID: pl.String(),
        c.TIMESTAMP: pl.Datetime("us", "UTC"),
        c.EVENT: pl.String(),
        c.ORDER_ID: pl.String(),
    }
)
LINKS: Final = pl.Schema({c.ITEM_ID: pl.String, c.RELATED_ID: pl.String, c.KIND: pl.String})


@dataclass(frozen=True)
class Tables:
    """What the files say. A table that the shop lacks is empty, and an empty cell is null.

    The catalog has one row an item and the columns that its file has: `price` and the shop's own numeric columns
    are Float64, `tags` and other lists are List(String), the rest is String. `in_stock` is always there, as a
    Boolean with no nulls. `event` and `kind` are never null.
    """

    folder: Path
    catalog: pl.DataFrame
    variants: pl.DataFrame = field(default_factory=VARIANTS.to_frame)
    outfits: pl.DataFrame = field(default_factory=OUTFITS.to_frame)
    interactions: pl.DataFrame = field(default_factory=INTERACTIONS.to_frame)
    links: pl.DataFrame = field(default_factory=LINKS.to_frame)
    # Visual features for the catalog's rows; all zero for an item that has none.
    vectors: Floats | None = None
    # Rows that were not used, by a phrase such as "outfits rows with no item_id".
    left_out: Counter[str] = field(default_factory=Counter)


@dataclass(frozen=True)
class Shop(Tables):
    """The same tables with every row about a known item, whose number is its row in the catalog.

    `variants`, `outfits`, `interactions` and `links` gain the Int32 column `item`, and `links` also `related`.
    SKUs and product ids have become the item's own `item_id`. Interactions are oldest first.
    """
