"""Which items meet a condition on one catalog column."""

import math
from functools import cached_property
from typing import Any

import numpy as np
import polars as pl

from outfitter import columns as c
from outfitter.arrays import Ints, Mask
from outfitter.errors import RequestError
from outfitter.requests import Bounds, Condition, Value


class Column:
    """One catalog column. A cell may hold a list, which matches when any of its values does."""

    def __init__(self, cells: pl.Series) -> None:
        self.cells = cells

    def at(self, items: Ints) -> list[Any]:
        return self.cells.gather(items).to_list()

    def groups(self, items: Ints) -> list[list[Any]]:
        """Each item's values, as a filter compares them. An empty cell has none."""
        cells = self._folded.gather(items).to_list()
        return [cell if isinstance(cell, list) else [] if cell is None else [cell] for cell in cells]

    def matches(self, condition: Condition) -> Mask:
        if not isinstance(condition, Bounds):
            return self._holds(condition)
        mask = np.ones(len(self.cells), np.bool_) if condition.but is None else ~self._holds(condition.but)
        if condition.min is not None:
            mask &= self.numbers >= condition.min
        if condition.max is not None:
            mask &= self.numbers <= condition.max
        return mask

    @cached_property
    def numbers(self) -> np.ndarray[Any, np.dtype[np.float64]]:
        """The cells as numbers, NaN where empty."""
        if not self.cells.dtype.is_numeric():
            raise self._refusal("`min` and `max` need a column of numbers")
        return self.cells.cast(pl.Float64).to_numpy()

    def _holds(self, wanted: Value | list[Value]) -> Mask:
        owners, codes, values = self._index
        comparable = [self._comparable(value) for value in (wanted if isinstance(wanted, list) else [wanted])]
        chosen = values.is_in(pl.Series(comparable, dtype=values.dtype).implode()).to_numpy()
        mask = np.zeros(len(self.cells), np.bool_)
        mask[owners[chosen.take(codes)]] = True
        return mask

    def _comparable(self, value: Value) -> Value:
        if self.cells.dtype == pl.Boolean:
            if isinstance(value, bool):
                return value
            raise self._refusal("Give true or false")
        if not self.cells.dtype.is_numeric():
            return str(value).strip().lower()
        # A shop's own column of numbers may be codes to its users, such as a season, so text will do there.
        if not (isinstance(value, str) and self.cells.name == c.PRICE):
            number = pl.Series([str(value)]).cast(pl.Float64, strict=False).item()
            if number is not None and math.isfinite(number):
                return float(number)
        raise self._refusal("Give a number")

    def _refusal(self, problem: str) -> RequestError:
        return RequestError(f"filter.{self.cells.name}", problem)

    @cached_property
    def _folded(self) -> pl.Series:
        if self.cells.dtype == pl.List:
            return self.cells.list.eval(pl.element().str.to_lowercase()).list.unique(maintain_order=True)
        return self.cells.str.to_lowercase() if self.cells.dtype == pl.String else self.cells

    @cached_property
    def _index(self) -> tuple[Ints, Ints, pl.Series]:
        """Every (item, value) pair as two arrays of numbers, and the distinct values."""
        pairs = self._folded.to_frame("value").with_row_index("owner")
        pairs = (pairs.explode("value") if self.cells.dtype == pl.List else pairs).drop_nulls()
        values = pairs["value"].unique().to_frame().with_row_index("code")
        owners, codes = pairs.join(values, on="value").select("owner", "code").cast(pl.Int32).get_columns()
        return owners.to_numpy(), codes.to_numpy(), values["value"]
