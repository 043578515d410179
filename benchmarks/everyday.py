"""The time of everything else that users call, as Markdown: `python -m benchmarks.everyday SHOP STORE`.

STORE is a folder trained on SHOP, such as the one that `benchmarks.speed --keep` leaves. Writes go to a copy of it.
"""

import argparse
import os
import shutil
import time
from pathlib import Path
from random import Random
from statistics import median
from tempfile import TemporaryDirectory

import outfitter
from tests.support.processes import Service, command


def row(name, work, times):
    """Prints the median time of `work(turn)`."""
    spent = []
    for turn in range(times):
        started = time.perf_counter()
        work(turn)
        spent.append(time.perf_counter() - started)
    seconds = median(spent)
    print(f"| {name} | {f'{seconds:.1f} s' if seconds >= 1 else f'{seconds * 1e3:.3g} ms'} |", flush=True)


def commands(shop, store):
    def timed(name, *words, times=1):
        row(f"`outfitter {name}`", lambda _: command(*words, store=store).check_returncode(), times)

    timed("--help", "--help", times=5)
    timed("versions", "versions", times=5)
    timed("check", "check", shop)
    timed("export --lists rank", "export", "--lists", "rank", "--out", store / "lists.parquet")
    timed("export --lists complete", "export", "--lists", "complete", "--out", store / "lists.parquet")


def calls(store):
    row("`outfitter.open`", lambda _: outfitter.open(store, redis_url=""), 3)
    shop = outfitter.open(store, redis_url="")
    items = Random(0).choices(shop.engine.catalog.names.ids, k=10_000)
    shoppers = Random(0).choices(shop.engine.trained.shoppers.ids, k=10_000)
    row("`rank` from Python, a known shopper", lambda turn: shop.rank(shoppers[turn]), 2_000)
    row("`complete` from Python", lambda turn: shop.complete([items[turn]]), 2_000)
    row("`similar` from Python", lambda turn: shop.similar(items[turn]), 2_000)
    row("`looks` from Python", lambda turn: shop.looks([items[turn]]), 500)
    return items, shoppers, shop.engine.catalog.items["title"].drop_nulls().sample(100, with_replacement=True, seed=0)


def requests(store, items, shoppers, titles):
    with Service(store, cache_ttl=0) as service:

        def timed(name, method, path, body, times):
            bodies = [{"params" if method == "GET" else "json": body(turn)} for turn in range(times)]
            row(name, lambda turn: service.http.request(method, path, **bodies[turn]).raise_for_status(), times)

        def among_twelve(turn):
            return {"items": [items[turn]], "filter": {"item_id": items[100 + 12 * turn :][:12]}}

        def events(count):
            return [{"user_id": user, "item_id": item} for user, item in zip(shoppers[:count], items, strict=False)]

        def prices(turn, count):
            return [{"item_id": item, "price": 10 + turn} for item in items[:count]]

        timed("`GET /items?q=`", "GET", "/items", lambda turn: {"q": titles[turn]}, 100)
        timed("Completing under a new filter that 12 items meet", "POST", "/outfits/complete", among_twelve, 100)
        timed("`POST /events`, one row", "POST", "/events", lambda _: events(1), 100)
        timed("`POST /events`, 10,000 rows", "POST", "/events", lambda _: events(10_000), 5)
        timed("`PATCH /items`, one price", "PATCH", "/items", lambda turn: prices(turn, 1), 50)
        timed("`PATCH /items`, 10,000 prices", "PATCH", "/items", lambda turn: prices(turn, 10_000), 5)
        timed("`PATCH /items`, a new item", "PATCH", "/items", lambda n: [{"item_id": f"+{n}", "title": titles[n]}], 20)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shop", type=Path, help="it needs shoppers and a `title` column")
    parser.add_argument("store", type=Path)
    options = parser.parse_args()
    with TemporaryDirectory(dir=options.store.parent) as scratch:
        store = Path(scratch, "store")
        shutil.copytree(options.store, store, copy_function=os.link, ignore=shutil.ignore_patterns("live.db*"))
        print("| Work | Median time |\n|---|--:|")
        commands(options.shop, store)
        requests(store, *calls(store))


if __name__ == "__main__":
    main()
