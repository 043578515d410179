from datetime import UTC, datetime
from pathlib import Path

import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from outfitter.errors import ShopError
from outfitter_training.shop import cells
from outfitter_training.shop.sheet import Sheet
from outfitter_training.shop.times import times


def read(reader, *values, commas=False):
    rows = pl.Series(range(2, len(values) + 2))
    return reader(Sheet(Path("t.csv"), pl.DataFrame({"x": values}), rows, (), commas), "x").to_list()


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        (["19.90", "1,299.00", "1,299", "n/a", None], [19.9, 1299, 1299, None, None]),
        (["19,90 €", "1.299 €", "1\u00a0299,5 €", "20,- €"], [19.9, 1299, 1299.5, 20]),
        (["CHF 1'299.50", "CHF 3"], [1299.5, 3]),
        (["15.00 USD", "1.5e+01 USD"], [15, 15]),
        (["Rs. 1,29,999", "Rs. 1,299"], [129999, 1299]),
        (["R$ 0,125"], [0.125]),
        (["¥1,000", "¥12,000", "¥980"], [1000, 12000, 980]),
        ([1.299, float("nan")], [1.299, None]),
    ],
)
def test_prices(written, meant):
    assert read(cells.prices, *written) == meant


@pytest.mark.parametrize(
    ("written", "message"),
    [
        (["5", "1.299"], "row 3: x '1.299' may have decimals or thousands"),
        (["1,5", "1.5", "1,299"], "row 4.*decimals or thousands"),
        (["from 19.90"], "not a number"),
        (["10-20"], "not a number"),
        (["5k"], "not a number"),
        (["1,2,3"], "not a number"),
        (["inf"], "not a number"),
        ([float("inf")], "not a number"),
        (["-5"], "below zero"),
        (["$5", "€5"], "row 3.*another currency"),
    ],
)
def test_prices_that_cannot_be_told(written, message):
    with pytest.raises(ShopError, match=message):
        read(cells.prices, *written)


@given(st.lists(st.integers(0, 10**10), min_size=1, max_size=5), st.sampled_from([",.", ".,", " ,", "'."]))
def test_cents_come_back_in_every_country(cents, marks):
    written = [f"{cent / 100:,.2f}".translate(str.maketrans(",.", marks)) for cent in cents]
    assert read(cells.prices, *written) == [cent / 100 for cent in cents]


def test_stock():
    assert read(cells.flags, "TRUE", "Yes", "1", "12", "In Stock", "1.0") == [True] * 6
    assert read(cells.flags, "False", "n", "0", "-1", "out_of_stock", "0,0") == [False] * 6
    assert read(cells.flags, None, "NULL") == [None, None]
    with pytest.raises(ShopError, match="row 3: x 'soon' is neither yes nor no"):
        read(cells.flags, "yes", "soon")


def test_an_own_column_is_a_number_only_if_nothing_is_lost():
    assert read(cells.attribute, "1.5", "-2", "0", "N/A") == [1.5, -2, 0, None]
    assert read(cells.attribute, "1,5", "2", commas=True) == [1.5, 2]
    assert read(cells.attribute, 3, 4) == [3.0, 4.0]
    for text in ("007", "12345678901234567", "1E5", "38,40", "+1", "12 cm", "inf"):
        assert read(cells.attribute, "1", text) == ["1", text]
    assert read(cells.attribute, "1,200", commas=True) == ["1,200"]
    assert read(cells.attribute, 12345678901234567) == ["12345678901234567"]
    assert read(cells.attribute, True) == ["true"]
    assert read(cells.attribute, [38, 40], []) == [["38", "40"], None]


@pytest.mark.parametrize(
    "written",
    [
        "2024-03-25T14:05:00Z",
        "2024-03-25 14:05",
        "2024-03-25 14:05:00.000 UTC",
        "2024-03-25 10:05:00 -0400",
        "2024-03-25T19:35:00+05:30",
        "2024-03-25 15:05:00+01",
        "2024/03/25 14:05:00",
        "25.03.2024 14:05",
        "25.03.24 14:05",
        "25/03/2024 14:05",
        "3/25/2024 2:05 PM",
        "3/25/24 14:05",
        "25 Mar 2024 14:05",
        "March 25, 2024 2:05:00 pm",
        "Mon, 25 Mar 2024 14:05:00 GMT",
        "20240325140500",
        "1711375500",
        "1711375500000",
        "1711375500000000",
        "1711375500000000000",
        "45376.586805556",
        1711375500,
        1711375500.0,
        datetime(2024, 3, 25, 14, 5),
    ],
)
def test_times(written):
    assert read(times, written, None) == [datetime(2024, 3, 25, 14, 5, tzinfo=UTC), None]


def test_the_column_tells_the_day_from_the_month():
    def days(*written):
        return [f"{time:%Y-%m-%d}" for time in read(times, *written)]

    assert days("03/04/2024", "25/04/2024") == ["2024-04-03", "2024-04-25"]
    assert days("03/04/2024", "04/25/2024") == ["2024-03-04", "2024-04-25"]
    assert days("20240304", "2024-03-05", "06.03.2024 10:00") == ["2024-03-04", "2024-03-05", "2024-03-06"]


@pytest.mark.parametrize(
    ("written", "message"),
    [
        (["03/03/2024", "03/04/2024"], "row 3.*day or the month first"),
        (["25/04/2024", "04/25/2024"], "row 3.*other rows have the day first"),
        (["24/03/05"], "not a time"),
        (["2024-02-30"], "not a time"),
        (["2024-03-05 10:00 EST"], "not a time"),
        (["2024-03-05", "17"], "row 3: x '17' is not a time"),
    ],
)
def test_times_that_cannot_be_told(written, message):
    with pytest.raises(ShopError, match=message):
        read(times, *written)
