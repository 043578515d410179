"""A version mapped into memory: its catalog, its shoppers and a scorer for each model."""

from typing import Final

from outfitter import catalog, facts, shoppers
from outfitter.errors import RequestError
from outfitter.models import scorer_class
from outfitter.models.base import Job, Scorer
from outfitter.store import Version

FALLBACK: Final = "popular"
# A job's default is the first of these that the version holds.
PREFERRED: Final = ("blend", "ib-cf-attr", "ib-cf", "h-vmmr", FALLBACK)


class Trained:
    def __init__(self, version: Version) -> None:
        self.version = version
        self.name = version.name
        self.facts = facts.Facts(version.part(facts.PART))
        self.catalog = catalog.Catalog.load(version.part(catalog.PART), self.facts.best_sellers)
        self.shoppers = shoppers.Shoppers(version.part(shoppers.PART))
        self.scorers: dict[str, dict[str, Scorer]] = {
            job: {
                name: scorer_class(model.scorer)(version.part(model.part), self.facts) for name, model in models.items()
            }
            for job, models in version.manifest.models.items()
        }
        self.defaults = {job: next(name for name in PREFERRED if name in self.scorers[job]) for job in self.scorers}

    def model(self, job: Job, asked: str | None) -> str:
        if asked is None:
            return self.defaults[job]
        if asked not in self.scorers[job]:
            raise RequestError("model", f"No model {asked!r} here. The models are: {', '.join(self.scorers[job])}")
        return asked
