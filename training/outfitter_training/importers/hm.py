"""H&M's data for its 2022 Kaggle competition. `customers.csv` is not read."""

from datetime import timedelta
from pathlib import Path
from typing import Final

import polars as pl

from outfitter import columns as c
from outfitter_training.importers.imported import Imported, without_empty_columns
from outfitter_training.importers.published import require
from outfitter_training.shop.files import read_sheet
from outfitter_training.shop.sheet import Layout, Sheet
from outfitter_training.shop.times import times

_COLUMNS: Final = {
    "prod_name": c.TITLE,
    "detail_desc": c.DESCRIPTION,
    "product_type_name": c.CATEGORY,
    "colour_group_name": c.COLOR,
    "product_group_name": "group",
    "graphical_appearance_name": "pattern",
    "index_group_name": "department",
    "section_name": "section",
    "department_name": "line",
}
_ARTICLES: Final = Layout(("article_id",), ("product_code", *_COLUMNS))
_TRANSACTIONS: Final = Layout(("customer_id", "article_id", "t_dat"))


def read(folder: Path, days: int | None = None) -> Imported:
    """With `days`, only the purchases of the last so many, and only the articles bought in them."""
    articles = read_sheet(require(folder, "articles.csv"), _ARTICLES)
    ids = _padded(articles, "article_id", 10)
    catalog = pl.DataFrame(
        [
            ids.alias(c.ITEM_ID),
            _padded(articles, "product_code", 7).alias(c.PRODUCT_ID),
            *(articles.text(theirs).alias(ours) for theirs, ours in _COLUMNS.items()),
            (ids.str.head(3) + "/" + ids + ".jpg").alias(c.IMAGE),
        ]
    )
    lines = read_sheet(require(folder, "transactions_train.csv"), _TRANSACTIONS)
    purchases = pl.DataFrame(
        {
            c.USER_ID: lines.ids("customer_id"),
            c.ITEM_ID: _padded(lines, "article_id", 10),
            c.TIMESTAMP: times(lines, "t_dat"),
        }
    )
    if days is not None:
        purchases = purchases.filter(pl.col(c.TIMESTAMP) > pl.col(c.TIMESTAMP).max() - timedelta(days))
        catalog = catalog.join(purchases, on=c.ITEM_ID, how="semi", maintain_order="left")
    tables = {"catalog": without_empty_columns(catalog), "interactions": purchases}
    return Imported("hm", tables, photos=folder / "images")


def _padded(sheet: Sheet, name: str, digits: int) -> pl.Series:
    """A copy that went through a spreadsheet or a data frame has lost its leading zeros."""
    return sheet.ids(name).str.zfill(digits)
