"""Treats a service with two workers roughly, on SQLite and on Redis, and prints what held.

python -m benchmarks.soak [stock] [kills] [swaps] [events]
"""

import os
import statistics
import sys
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path

from tests.support.live import LiveShop
from tests.support.processes import RedisServer, Service, eventually
from tests.support.shops import ids
from tests.support.soak import each_worker, family, kill_amid_writes, swap_under_load

ROUNDS = 20
EVENTS = 1_000_000
SHOPPERS = 200_000


def stock(shop, service, _redis):
    """The longest wait, from the acknowledgement, until the other worker's cached answer has changed."""
    waits = []
    with service, each_worker(service) as (writer, reader):
        for turn in range(ROUNDS):
            in_stock = turn % 2 == 1
            writer.patch("/items", json=[{"item_id": "shirt-red", "in_stock": in_stock}]).raise_for_status()
            started = time.monotonic()
            eventually(lambda shown=in_stock: ("shirt-red" in ids(reader.post("/users/x/rank").json())) == shown)
            waits.append(time.monotonic() - started)
    return f"{ROUNDS} changes, the slowest seen after {max(waits):.2f} s"


def kills(shop, service, redis):
    with service:
        written = kill_amid_writes(shop, [redis, service] if redis else [service], ROUNDS)
    return f"{ROUNDS} kills, {written} writes each stored once and whole"


def swaps(shop, service, _redis):
    versions = [shop.train() for _ in range(ROUNDS + 1)]
    with service:
        answered, megabytes = swap_under_load(shop.store, service, versions[:-1], "shirt-red")
    return f"{ROUNDS} swaps, {answered} answers, none failed; {megabytes[1]:.0f} MB, then {megabytes[-1]:.0f} MB"


def events(shop, service, _redis):
    """In processor time, which other work on the machine disturbs less than the clock."""

    def measure():
        with service, each_worker(service) as (client, _):
            start = processor_seconds(service)
            spent = []
            for number in range(1_000):
                spent.append(client.post(f"/users/u{number}/rank").raise_for_status().elapsed.total_seconds())
            each = (processor_seconds(service) - start) / len(spent)
        return (
            f"start {start:.2f} s, an answer {each * 1e6:.0f} us (median wait {statistics.median(spent) * 1e6:.0f} us)"
        )

    before, live = measure(), shop.open().live
    for first in range(0, EVENTS, 10_000):
        rows = (
            {"user_id": f"u{n % SHOPPERS}", "item_id": "shirt-red", "event_id": n} for n in range(first, first + 10_000)
        )
        shop.events(*rows, live=live)
    return f"with none: {before}; with {EVENTS:,}: {measure()}"


def processor_seconds(service):
    fields = [Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split() for pid in family(service)]
    return sum(int(field[11]) + int(field[12]) for field in fields) / os.sysconf("SC_CLK_TCK")


def main(names):
    trials = {trial.__name__: trial for trial in (stock, kills, swaps, events)}
    for name in names or trials:
        for kind in ("SQLite", "Redis"):
            with ExitStack() as stack:
                folder, redis = Path(stack.enter_context(tempfile.TemporaryDirectory())), None
                if kind == "Redis":
                    redis = stack.enter_context(RedisServer(folder, "--appendonly", "yes", "--appendfsync", "always"))
                shop = LiveShop(folder, redis.url if redis else "")
                shop.train()
                service = Service(shop.store.folder, workers=2, redis_url=shop.redis_url)
                print(f"{name} on {kind}: {trials[name](shop, service, redis)}", flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
