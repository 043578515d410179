"""Writes the demo shop's folder."""

from collections.abc import Iterator
from pathlib import Path
from random import Random
from typing import Final

import numpy as np
import polars as pl

from outfitter import columns as c
from outfitter_training.demo import wearers
from outfitter_training.demo.pictures import write_pictures
from outfitter_training.demo.stock import Item, make_items

_PRODUCTS: Final = 170
_LOOKS_PER_PRODUCT: Final = 1500 / _PRODUCTS


def write_demo_shop(folder: Path, seed: int = 0, products: int = _PRODUCTS) -> None:
    """Writes every table that a shop can have. A product has about four colourways, nine outfits and nine shoppers."""
    rng = Random(seed)
    items = make_items(products, rng)
    sold_out = set(rng.sample(items, len(items) // 30))
    stylist = wearers.Stylist(items, rng)
    crowd = round(products * _LOOKS_PER_PRODUCT)
    looks = wearers.outfits(stylist, crowd, rng)
    tables = {
        "catalog": pl.DataFrame([_catalog_row(item, item not in sold_out) for item in items]),
        "variants": _table(_variants(items, sold_out, rng), c.SKU, c.ITEM_ID, c.SIZE, c.IN_STOCK),
        "outfits": _table(
            ((f"look-{number}", item.id) for number, look in enumerate(looks, 1) for item in look),
            c.OUTFIT_ID,
            c.ITEM_ID,
        ),
        "interactions": _table(
            wearers.visits(stylist, crowd, rng), c.USER_ID, c.ITEM_ID, c.TIMESTAMP, c.EVENT, c.ORDER_ID
        ).sort(c.TIMESTAMP, maintain_order=True),
        "links": _table(_links(items, looks, rng), c.ITEM_ID, c.RELATED_ID, c.KIND),
    }
    (folder / "images").mkdir(parents=True, exist_ok=True)
    vectors = write_pictures({folder / _image(item): item for item in items})
    np.savez(folder / "vectors.npz", item_id=np.array([item.id for item in items]), vectors=vectors)
    for name, table in tables.items():
        table.write_csv(folder / f"{name}.csv", datetime_format="%Y-%m-%dT%H:%M:%SZ")


def _table(rows: Iterator[tuple[object, ...]], *names: str) -> pl.DataFrame:
    return pl.DataFrame(list(rows), schema=names, orient="row", infer_schema_length=None)


def _image(item: Item) -> str:
    return f"images/{item.id}.webp"


def _catalog_row(item: Item, in_stock: bool) -> dict[str, object]:
    design = item.design
    return {
        c.ITEM_ID: item.id,
        c.PRODUCT_ID: item.product_id,
        c.TITLE: item.title,
        c.DESCRIPTION: design.description,
        c.CATEGORY: design.category,
        c.COLOR: item.colour.title(),
        c.GENDER: item.gender,
        c.BRAND: item.brand,
        c.PRICE: item.price,
        c.IN_STOCK: in_stock,
        c.IMAGE: _image(item),
        c.TAGS: "|".join([*design.styles, design.seasons[0] if len(design.seasons) == 1 else "all year"]),
        "material": design.material,
        "pattern": item.pattern,
    }


def _variants(items: list[Item], sold_out: set[Item], rng: Random) -> Iterator[tuple[str, str, str, bool]]:
    for item in items:
        gone = item.sizes if item in sold_out else rng.sample(item.sizes, rng.choice((0, 0, 1, 2)) * bool(item.sizes))
        for size in item.sizes:
            yield f"{item.id}-{size.lower()}", item.id, size, size not in gone


def _links(items: list[Item], looks: list[list[Item]], rng: Random) -> Iterator[tuple[str, str, str]]:
    alike: dict[tuple[str, str], list[Item]] = {}
    for item in items:
        alike.setdefault((item.design.category, item.gender), []).append(item)
    for item in items:
        others = [other for other in alike[item.design.category, item.gender] if other.product_id != item.product_id]
        if others:
            yield item.id, rng.choice([o for o in others if o.colour == item.colour] or others).id, "substitute"
    yield from dict.fromkeys((look[0].id, look[1].id, "complement") for look in looks[::4])
