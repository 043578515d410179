"""The writes. Each is stored whole or not at all, and shows in this process's answers once it returns."""

from contextlib import suppress
from datetime import UTC, datetime
from hashlib import blake2b
from typing import Any

import orjson
from typing_extensions import TypedDict

from outfitter import columns as c
from outfitter.errors import RequestError, UnavailableError
from outfitter.live.item_rows import ItemChanges
from outfitter.live.log import Event, shopper_key
from outfitter.live.rows import EventRow, ItemRow, LookRow
from outfitter.live.state import ADDED, entry, look_id
from outfitter.live.view import Live


class Patched(TypedDict):
    added: int
    changed: int
    unknown: list[str]


class Recorded(TypedDict):
    """Events of `unknown` items are kept too, and count once the item is in the catalog."""

    accepted: int
    duplicates: int
    unknown: list[str]


class ApprovedLook(TypedDict):
    outfit_id: str
    items: list[str]


class Approved(TypedDict):
    """A look with an `unknown` item is kept too, and shown once the item is in the catalog."""

    outfits: list[ApprovedLook]
    unknown: list[str]


class Withdrawn(TypedDict):
    deleted: int


def patch_items(live: Live, rows: list[ItemRow]) -> Patched:
    changes = ItemChanges(live.catch_up(), live.state.items, rows)
    patches = [*changes.items.values(), *changes.variants.values()]
    if patches:
        content = {"items": changes.items, "variants": changes.variants}
        if any(patch.keys() - {c.IN_STOCK, c.PRICE} for patch in patches):
            live.rehearse(entry("patch", content))
        _write(live, "patch", content)
    added = sum(ADDED in patch for patch in patches)
    return {"added": added, "changed": len(patches) - added, "unknown": list(dict.fromkeys(changes.unknown))}


def record_events(live: Live, rows: list[EventRow]) -> Recorded:
    now = datetime.now(UTC)
    events = []
    for row in rows:
        fields = {
            c.USER_ID: row.user_id,
            c.ITEM_ID: row.item_id,
            c.TIMESTAMP: round((row.timestamp or now).timestamp() * 1e6),
            c.EVENT: row.event,
            c.ORDER_ID: row.order_id,
        }
        once = b"" if row.event_id is None else blake2b(row.event_id.encode(), digest_size=12).digest()
        events.append(Event(shopper_key(row.user_id), once, orjson.dumps(fields)))
    fresh = _write(live, "events", list({event.shopper for event in events}), events) if events else 0
    unknown = _unknown(live, [row.item_id for row in rows])
    return {"accepted": fresh, "duplicates": len(rows) - fresh, "unknown": unknown}


def approve_looks(live: Live, rows: list[LookRow]) -> Approved:
    looks = _own_ids(live, rows)
    for place, items in enumerate(looks):
        if len(items) < 2:
            raise RequestError(f"{place}.items", "A look needs two different items")
    _write(live, "approve", looks)
    return {
        "outfits": [{"outfit_id": look_id(items), "items": items} for items in looks],
        "unknown": _unknown(live, [item for items in looks for item in items]),
    }


def withdraw_looks(live: Live, rows: list[LookRow]) -> Withdrawn:
    # As sent, too: an id that was unknown at its approval may have become a SKU since.
    ids = {look_id(items) for items in (*_own_ids(live, rows), *(row.items for row in rows))}
    found = sorted(name for name in ids if name in live.state.looks)
    if found:
        _write(live, "withdraw", found)
    return {"deleted": len(found)}


def forget(live: Live, user_id: str) -> None:
    key = shopper_key(user_id)
    _write(live, "forget", key, forget=key)


def _write(live: Live, kind: str, content: Any, events: list[Event] | None = None, forget: int | None = None) -> int:
    fresh = live.log.append(entry(kind, content), events or (), forget)
    with suppress(UnavailableError):  # it is stored, whatever happens now
        live.catch_up()
    return fresh


def _own_ids(live: Live, rows: list[LookRow]) -> list[list[str]]:
    names = live.catch_up().engine.catalog.names

    def own(name: str) -> str:
        return next((names.ids[item] for item in names.items_of(name)), name)

    return [list(dict.fromkeys(map(own, row.items))) for row in rows]


def _unknown(live: Live, ids: list[str]) -> list[str]:
    names = live.view.engine.catalog.names
    return [name for name in dict.fromkeys(ids) if not names.items_of(name)]
