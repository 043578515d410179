"""The parts that every version holds, whichever models it has."""

import numpy as np
import polars as pl

from outfitter import catalog, content, facts, shoppers
from outfitter.arrays import best_first
from outfitter.store import Stored
from outfitter_training.clashes import clashes
from outfitter_training.evidence import Evidence, cooccurrence
from outfitter_training.shop.tables import VARIANTS
from outfitter_training.templates import templates


def shared_parts(evidence: Evidence) -> dict[str, dict[str, Stored]]:
    count = evidence.item_count
    variants = evidence.shop.variants.select(VARIANTS.names())
    return {
        catalog.PART: {
            "items": catalog.with_stock(evidence.catalog, variants),
            "variants": variants,
            "kinds": evidence.kinds,
            "stated": evidence.shop.catalog.select(pl.selectors.by_name(catalog.DERIVED, require_all=False)),
        },
        content.PART: evidence.stored_content,
        shoppers.PART: {"ids": evidence.shopper_ids.to_frame(), "histories": evidence.whole_histories},
        facts.PART: {
            "buyer_counts": evidence.buyer_counts,
            "outfit_counts": evidence.outfit_counts,
            "popularity": evidence.popularity,
            "best_sellers": best_first(evidence.popularity).astype(np.int32),
            "styled_with": cooccurrence(evidence.styled, count),
            "bought_with": cooccurrence(evidence.baskets, count),
            **templates(evidence),
            **clashes(evidence.styled, evidence.kinds),
        },
    }
