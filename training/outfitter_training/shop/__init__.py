"""Reads a shop folder. Nothing here imports torch, so that `check` and `import` start quickly."""

from pathlib import Path

from outfitter_training.shop.numbering import number
from outfitter_training.shop.reader import read_tables
from outfitter_training.shop.tables import Shop, Tables

__all__ = ["Shop", "Tables", "number", "read_shop", "read_tables"]


def read_shop(folder: Path) -> Shop:
    return number(read_tables(folder))
