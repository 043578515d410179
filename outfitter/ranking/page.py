"""One page of a list, from a search or from `candidates`, with pins first and the unrankable last."""

from dataclasses import dataclass
from typing import Final

import numpy as np

from outfitter.arrays import NO_ITEMS, Ints, Mask, best_first
from outfitter.eligible import Shelf, among
from outfitter.errors import RequestError
from outfitter.ranking.ids import IdReader
from outfitter.ranking.judge import Judge
from outfitter.ranking.ranking import Boosts, Ranking
from outfitter.ranking.search import search
from outfitter.requests import DEFAULT_K, MAX_LIST, ListRequest

UNKNOWN: Final = -1


@dataclass(slots=True)
class Page:
    """Parallel lists. A name is the id that the request used for the item; an unknown one has item `UNKNOWN`."""

    names: list[str]
    items: list[int]
    scores: list[float]
    pinned: Ints


@dataclass(slots=True)
class Setting:
    """What a route adds to the request's own rules."""

    judge: Judge
    tiers: list[Mask]
    # Items that never come back, and those that only a whole-catalog search leaves out.
    given: Ints
    not_searched: Ints


def page(request: ListRequest, setting: Setting, ids: IdReader) -> Page:
    catalog = setting.judge.catalog
    if request.k is not None and request.offset + request.k > MAX_LIST:
        raise RequestError("k", f"offset + k may be at most {MAX_LIST}")
    k = request.k or (DEFAULT_K if request.candidates is None else MAX_LIST)
    end = min(request.offset + k, MAX_LIST)
    banned = np.concatenate([setting.given, ids.every(request.exclude)]) if request.exclude else setting.given
    boosts = Boosts(request.boost, catalog)

    if request.candidates is None:
        ranking = Ranking(catalog, end, boosts, request.max_per, request.diversity)
        whole = _searched(request, setting, ids, ranking, np.concatenate([banned, setting.not_searched]))
    else:
        ranking = Ranking(catalog, len(catalog.kinds), boosts, request.max_per, request.diversity)
        whole = _ordered(request, setting, ids, ranking, banned)
    shown = slice(request.offset, end)
    return Page(whole.names[shown], whole.items[shown], whole.scores[shown], whole.pinned)


def usable_pins(pin: list[str] | None, ids: IdReader, shelf: Shelf, banned: Ints) -> Ints:
    if not pin:
        return NO_ITEMS
    pins, names = ids.named(pin)
    usable = shelf.mask[pins] & ~among(pins, banned)
    return np.array(list(dict.fromkeys(_one_for_each_name(pins, names, usable).values())), np.int32)


def _searched(request: ListRequest, setting: Setting, ids: IdReader, ranking: Ranking, banned: Ints) -> Page:
    judge, catalog = setting.judge, setting.judge.catalog
    shelf = catalog.shelf(request.filter)
    pinned = usable_pins(request.pin, ids, shelf, banned)
    if len(pinned):
        ranking.reserve(pinned)
        banned = np.concatenate([banned, pinned])
    search(ranking, judge, shelf, banned, setting.tiers)
    items, scores = _under_pins(pinned, ranking)
    return Page([catalog.names.ids[item] for item in items], items, scores, pinned)


def _ordered(request: ListRequest, setting: Setting, ids: IdReader, ranking: Ranking, banned: Ints) -> Page:
    judge, catalog = setting.judge, setting.judge.catalog
    items, names = ids.named(request.candidates)
    unknown = [name for name in dict.fromkeys(request.candidates or ()) if name in ids.unknown] if ids.unknown else []
    permitted = ~among(items, banned)
    usable = permitted & catalog.shelf(request.filter).mask[items]
    scores = judge.score(items)
    tier = np.argmax(setting.tiers, axis=0)[catalog.kinds[items]]

    # A product is one candidate, which its best colourway stands for. Two SKUs of one item are two.
    best = np.lexsort((-ranking.boosts.applied(items, scores), tier))
    item_of = _one_for_each_name(items[best], [names[place] for place in best.tolist()], usable[best])
    names_of: dict[int, list[str]] = {}
    for name, item in item_of.items():
        names_of.setdefault(item, []).append(name)
    chosen = np.array(list(names_of), np.int32)
    place_of = dict(zip(items.tolist(), range(len(items)), strict=True))

    pinned = NO_ITEMS
    if request.pin:
        pins = ids.every(request.pin)
        pinned = np.array(list(dict.fromkeys(pins[among(pins, chosen)].tolist())), np.int32)
        ranking.reserve(pinned)
        chosen = chosen[~among(chosen, pinned)]
    places = np.array([place_of[item] for item in chosen.tolist()], np.intp)
    for level in dict.fromkeys(tier[places].tolist()):
        in_tier = places[tier[places] == level]
        ranking.extend(items[in_tier], scores[in_tier])

    whole = Page([], [], [], pinned)
    for item, score in zip(*_under_pins(pinned, ranking), strict=True):
        for name in names_of[item]:
            whole.names.append(name)
            whole.items.append(item)
            whole.scores.append(score)

    left_out = {*(request.exclude or ()), *(getattr(request, "items", None) or ())} if unknown else ()
    last = {name: UNKNOWN for name in unknown if name not in left_out}
    if request.sold_out == "last":
        sold_out = permitted & ~catalog.in_stock[items] & catalog.matches(request.filter)[items]
        order = best_first(scores)
        by_name = _one_for_each_name(items[order], [names[place] for place in order.tolist()], sold_out[order])
        last |= {name: item for name, item in by_name.items() if name not in item_of}
    floor = whole.scores[-1] if whole.scores else 0.0
    whole.names += last
    whole.items += last.values()
    whole.scores += [floor - 1 - place / MAX_LIST for place in range(len(last))]
    return whole


def _one_for_each_name(items: Ints, names: list[str], usable: Mask) -> dict[str, int]:
    first: dict[str, int] = {}
    for item, name, is_usable in zip(items.tolist(), names, usable.tolist(), strict=True):
        if is_usable:
            first.setdefault(name, item)
    return first


def _under_pins(pinned: Ints, ranking: Ranking) -> tuple[list[int], list[float]]:
    """Pins, then the ranking, with pins scored above its best."""
    if not len(pinned):
        return ranking.items, ranking.scores
    top = ranking.scores[0] if ranking.scores else 0.0
    return pinned.tolist() + ranking.items, [top + rise for rise in range(len(pinned), 0, -1)] + ranking.scores
