"""OpenAPI examples drawn from the shop being served, so that "Try it out" works."""

import copy
from typing import Any

from outfitter.engine import Engine


def with_examples(schema: dict[str, Any], engine: Engine) -> dict[str, Any]:
    catalog = engine.catalog
    items = [catalog.names.ids[item] for item in catalog.whole_shelf.best_sellers[:3]] or catalog.names.ids[:1]
    fields = [name for name in ("title", "category", "price") if name in catalog.columns]
    # A made-up visitor, as the schema is open to callers who may not know who the shoppers are.
    examples = {
        "complete": (None, {"items": items[:1], "k": 5, "fields": fields}),
        "rank": ("visitor", {"history": items, "k": 5, "fields": fields}),
        "similar": (items[0], {"k": 5, "fields": fields}),
        "looks": (None, {"items": items[:1], "k": 3, "fields": fields}),
    }
    schema = copy.deepcopy(schema)
    for methods in schema["paths"].values():
        operation = methods.get("post", {})
        if operation.get("operationId") in examples:
            path_id, body = examples[operation["operationId"]]
            operation["requestBody"]["content"]["application/json"]["example"] = body
            for parameter in operation.get("parameters", ()):
                parameter["example"] = path_id
    return schema
