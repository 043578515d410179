"""Outfitter: complete an outfit, rank items for a shopper.

>>> shop = outfitter.open("artifacts")
>>> shop.complete(["linen-shirt-sand"], k=3)["items"]
"""

from pathlib import Path
from typing import TYPE_CHECKING

from outfitter.errors import NotFoundError, OutfitterError, RequestError, StoreError

if TYPE_CHECKING:
    from outfitter.recommender import Recommender

__all__ = ["NotFoundError", "OutfitterError", "RequestError", "StoreError", "open"]


def open(store: str | Path = "artifacts", version: str | None = None) -> "Recommender":
    """The store's current version, or the one named, checked and ready to answer."""
    # Imported here, so that the command line starts without the numerical libraries.
    from outfitter.engine import Engine
    from outfitter.recommender import Recommender
    from outfitter.store import Store
    from outfitter.trained import Trained

    trained = Trained(Store(store).open(version))
    return Recommender(Engine(trained, trained.catalog))
