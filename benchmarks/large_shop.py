"""Writes a generated shop the size of both papers' data together, for measuring speed.

    python benchmarks/large_shop.py OUT [--scale 1.0] [--seed 0]

Items belong to small niches, each with its own gender, brand, colour scheme and look, and niches form larger worlds.
An outfit or a shopper draws mostly on one niche, less on its world and sometimes on the whole shop, always by a
long-tailed popularity. So there is something to learn, but accuracy here says nothing about a real shop.
"""

from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Final

import numpy as np
import polars as pl
import typer
from numpy.typing import NDArray

from outfitter import columns as c
from outfitter_training.demo.designs import COLOURS, SCHEMES, designs

ITEMS: Final = 400_000
OUTFITS: Final = 300_000
SHOPPERS: Final = 60_000
PURCHASES: Final = 500_000
WIDTH: Final = 384

_NICHE_SIZE: Final = 250
_NICHES_PER_WORLD: Final = 16
_GENDERS: Final = ("Women", "Men")
_SYLLABLES: Final = [start + end for start in "bcdfghklmnprstvz" for end in ("a", "e", "i", "o", "u", "ar", "el", "in")]
# The slots of an outfit, in the order that it gains them.
_SEPARATES: Final = ["top", "bottom", "shoes", "bag", "outer"] + ["accessory"] * 9
_DRESSED: Final = ["one-piece", "shoes", "bag", "accessory", "outer"] + ["accessory"] * 9

Numbers = NDArray[np.int64]


@dataclass(frozen=True)
class Items:
    """What the files do not say about each item. Each gender has one half of the niches, and whole worlds."""

    product: Numbers
    design: Numbers
    slot: Numbers
    colour: Numbers
    niche: Numbers
    popularity: NDArray[np.float64]
    niches: int

    def draw(self, niches: Numbers, slots: Numbers, rng: np.random.Generator) -> Numbers:
        """An item of each slot, in or around each niche."""
        keys = self.slot * self.niches + self.niche
        order = np.argsort(keys, kind="stable")
        totals = np.concatenate([[0], self.popularity[order].cumsum()])
        edges = totals[np.searchsorted(keys[order], np.arange(len(c.SLOTS) * self.niches + 1))]
        reach = rng.choice([1, _NICHES_PER_WORLD, self.niches // 2], len(niches), p=[0.65, 0.25, 0.1])
        wanted = slots * self.niches + niches
        reach[edges[wanted] == edges[wanted + 1]] = self.niches // 2
        first = wanted // reach * reach
        places = np.searchsorted(totals, rng.uniform(edges[first], edges[first + reach]), side="right") - 1
        return np.asarray(order.take(places, mode="clip"))

    def popular(self, count: int, rng: np.random.Generator) -> Numbers:
        return rng.choice(len(self.popularity), count, p=self.popularity / self.popularity.sum())


def _items(count: int, rng: np.random.Generator) -> Items:
    niches = 2 * _NICHES_PER_WORLD * max(1, round(count / _NICHE_SIZE / _NICHES_PER_WORLD / 2))
    product = np.cumsum(rng.random(count) < 0.5, dtype=np.int64)
    niche = rng.integers(niches, size=count + 1)[product]
    made = designs()
    for_each = [[n for n, design in enumerate(made) if {gender, "Unisex"} & set(design.genders)] for gender in _GENDERS]
    design = np.where(niche < niches // 2, *(rng.choice(some, count + 1)[product] for some in for_each))
    schemes = np.array([[list(COLOURS).index(colour) for colour in scheme[:5]] for scheme in SCHEMES])
    colour = schemes[niche % len(schemes), (product + np.arange(count)) % 5]
    slot = np.array([c.SLOTS.index(design.slot) for design in made])[design]
    return Items(product, design, slot, colour, niche, (rng.permutation(count) + 5.0) ** -0.75, niches)


def _ids(prefix: str, numbers: Numbers) -> pl.Series:
    return prefix + pl.Series(numbers).cast(pl.String)


def _names(numbers: Numbers) -> pl.Series:
    """A made-up word for each number."""
    syllables, base = pl.Series(_SYLLABLES), len(_SYLLABLES)
    first, second, third = (syllables.gather(numbers // base**place % base) for place in range(3))
    return (first + second + third).str.to_titlecase()


def _catalog(items: Items, rng: np.random.Generator) -> pl.DataFrame:
    count = len(items.design)
    made = pl.DataFrame(
        [(d.title, d.category, d.material, d.price, [*d.styles, *d.seasons]) for d in designs()],
        schema=[c.TITLE, c.CATEGORY, "material", c.PRICE, c.TAGS],
        orient="row",
    )[items.design]
    brand = np.where(items.product % 4 > 0, items.niche, items.product * 7919 % items.niches)
    return pl.DataFrame(
        {
            c.ITEM_ID: _ids("item-", np.arange(count)),
            c.PRODUCT_ID: _ids("product-", items.product),
            c.TITLE: _names(items.product * 7919) + " " + made[c.TITLE],
            c.CATEGORY: made[c.CATEGORY],
            c.COLOR: pl.Series(list(COLOURS)).str.to_titlecase().gather(items.colour),
            c.GENDER: pl.Series(_GENDERS).gather(items.niche // (items.niches // 2)),
            c.BRAND: _names(brand * 104729),
            c.PRICE: (made[c.PRICE] * rng.lognormal(0, 0.5, items.niches)[brand]).round(),
            c.IN_STOCK: rng.random(count) > 0.03,
            c.TAGS: made[c.TAGS].list.concat(_ids("edit-", items.niche // _NICHES_PER_WORLD)),
            "material": made["material"],
        }
    )


def _outfits(items: Items, count: int, rng: np.random.Generator) -> pl.DataFrame:
    sizes = np.minimum(2 + rng.geometric(0.4, count), len(_SEPARATES))
    niche = items.niche[items.popular(count, rng)]
    dressed = (rng.random(count) < 0.3) & (niche < items.niches // 2)
    outfit = np.repeat(np.arange(count), sizes)
    place = np.arange(len(outfit)) - (sizes.cumsum() - sizes)[outfit]
    templates = np.array([[c.SLOTS.index(slot) for slot in template] for template in (_SEPARATES, _DRESSED)])
    item = items.draw(niche[outfit], templates[dressed[outfit].astype(int), place], rng)
    rows = pl.DataFrame({c.OUTFIT_ID: _ids("outfit-", outfit), c.ITEM_ID: _ids("item-", item)})
    return rows.unique(maintain_order=True)


def _purchases(items: Items, shoppers: int, count: int, rng: np.random.Generator) -> pl.DataFrame:
    keenness = rng.lognormal(0, 1, shoppers)
    shopper = np.concatenate([np.arange(shoppers), rng.choice(shoppers, count - shoppers, p=keenness / keenness.sum())])
    liked = items.popular(shoppers, rng)[shopper]
    slots = items.slot[items.popular(count, rng)]
    menswear = items.niche[liked] >= items.niches // 2
    slots[menswear & (slots == c.SLOTS.index("one-piece"))] = c.SLOTS.index("top")
    item = items.draw(items.niche[liked], slots, rng)
    visits = np.maximum(np.bincount(shopper) // 2, 1)
    order = (visits.cumsum() - visits)[shopper] + rng.integers(visits[shopper])
    second = int(datetime(2025, 1, 1, tzinfo=UTC).timestamp()) + rng.integers(365 * 86_400, size=visits.sum())[order]
    return pl.DataFrame(
        {
            c.USER_ID: _ids("shopper-", shopper),
            c.ITEM_ID: _ids("item-", item),
            c.TIMESTAMP: pl.Series(second * 1_000_000).cast(pl.Datetime("us", "UTC")),
            c.ORDER_ID: _ids("order-", order),
        }
    ).sort(c.TIMESTAMP, maintain_order=True)


def _vectors(items: Items, rng: np.random.Generator) -> NDArray[np.float16]:
    """As in photos, the kind of piece shows most, then its colour and look, under noise."""
    causes = [
        (numbers, weight * rng.standard_normal((numbers.max() + 1, WIDTH), np.float32))
        for numbers, weight in (
            (items.design, 1.0),
            (items.colour, 0.6),
            (items.niche // _NICHES_PER_WORLD, 0.4),
            (items.niche, 0.4),
        )
    ]
    vectors = np.empty((len(items.design), WIDTH), np.float16)
    for start in range(0, len(vectors), 4096):
        rows = slice(start, start + 4096)
        block = 0.7 * rng.standard_normal(vectors[rows].shape, np.float32)
        for numbers, directions in causes:
            block += directions[numbers[rows]]
        vectors[rows] = block / np.linalg.norm(block, axis=1, keepdims=True)
    return vectors


def write_large_shop(folder: Path, scale: float = 1.0, seed: int = 0) -> None:
    """Write a shop of 400,000 items, 300,000 outfits, 60,000 shoppers and 500,000 purchases, times the scale."""
    if not scale >= 0.001:
        raise typer.BadParameter("the scale must be 0.001 or more")
    rng = np.random.default_rng(seed)
    items = _items(round(ITEMS * scale), rng)
    catalog = _catalog(items, rng)
    folder.mkdir(parents=True, exist_ok=True)
    catalog.write_parquet(folder / "catalog.parquet")
    _outfits(items, round(OUTFITS * scale), rng).write_parquet(folder / "outfits.parquet")
    purchases = _purchases(items, round(SHOPPERS * scale), round(PURCHASES * scale), rng)
    purchases.write_parquet(folder / "interactions.parquet")
    np.savez(folder / "vectors.npz", item_id=catalog[c.ITEM_ID].to_numpy().astype(str), vectors=_vectors(items, rng))


if __name__ == "__main__":
    typer.run(write_large_shop)
