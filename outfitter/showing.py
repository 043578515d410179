"""Items as an answer shows them: id and score, the catalog columns asked for, and reasons."""

from typing import Any, cast

import numpy as np

from outfitter.answers import Item
from outfitter.catalog import Catalog
from outfitter.ranking.page import UNKNOWN, Page
from outfitter.reasons import Explainer


def shown(listed: Page, catalog: Catalog, fields: list[str] | None, explainer: Explainer | None) -> list[Item]:
    entries: list[dict[str, Any]] = [
        {"item_id": name, "score": score} for name, score in zip(listed.names, listed.scores, strict=True)
    ]
    if explainer is not None:
        for entry, item in zip(entries, listed.items, strict=True):
            entry["reasons"] = [] if item == UNKNOWN else explainer.reasons(item)
    if fields:
        items = np.maximum(np.array(listed.items, np.int32), 0)
        for name in fields:
            for entry, item, cell in zip(entries, listed.items, catalog.column(name, "fields").at(items), strict=True):
                # A column named `score` or `item_id` does not replace the answer's own.
                entry.setdefault(name, None if item == UNKNOWN else cell)
    return cast(list[Item], entries)
