"""Every array that the blend reads, but for its network, fitted to some lessons."""

from typing import Final

import numpy as np
import torch

from outfitter import columns as c
from outfitter.arrays import Rows
from outfitter.models.blend import signals
from outfitter.models.blend.scorer import LONGEST_QUERY
from outfitter.store import Stored
from outfitter_training.clustering import clustered
from outfitter_training.evidence import Evidence
from outfitter_training.models.blend import graphs, tower
from outfitter_training.models.blend.attributes import Attributes, item_signals
from outfitter_training.models.blend.fixed import fixed_tower
from outfitter_training.models.blend.lessons import Lessons

# How much each kind of mass counts towards a place in the pool.
POOL_MIX: Final = {
    "walk": 1.0, "latest walk": 0.3, "walk twice": 2.0, "overlap": 0.1, "alike": 0.5, "alike then walk": 1.0,
    "substitute": 1.0, "complement": 1.0, "latest link": 0.5, "link twice": 1.0, "next": 0.3, "elsewhere": 0.5,
}  # fmt: skip
# The tower is trained to be surer than it should be about items that it has seen.
TOWER_TRUST: Final = 0.7
ALWAYS_SEARCHED: Final = 200


class Parts:
    def __init__(self, lessons: Lessons, evidence: Evidence, learned: bool, device: torch.device) -> None:
        self._evidence, self._learned, self._device = evidence, learned, device
        self._lists = graphs.fixed_lists(lessons, evidence)
        self.attributes = Attributes.choose(evidence.described.attributes, learned)

    def fitted(self, lessons: Lessons, random: np.random.Generator) -> dict[str, Stored]:
        evidence, attributes = self._evidence, self.attributes
        lists = self._lists | graphs.learned_lists(lessons, evidence.item_count)
        if self._learned:
            sets = self._with_links(lessons.sets, random)
            embedding, query = tower.fit_tower(sets, evidence.described, tower.Settings(), random, self._device)
            affinity = attributes.learned_affinity(lessons.sets)
        else:
            embedding, query = fixed_tower(lessons.job, evidence.described, attributes)
            affinity = attributes.stylists_affinity()
        of_items = item_signals(lessons, evidence, lists)
        priors = of_items[:, 0] / TOWER_TRUST if self._learned else 0.3 * of_items[:, 0]
        ages = np.arange(LONGEST_QUERY)[::-1] * (lessons.job == "rank")
        mix = POOL_MIX | ({"alike": 0, "substitute": 0} if lessons.job == "complete" else {})
        return {
            **clustered("embedding", embedding, priors, random, ALWAYS_SEARCHED),
            **query.stored("tower"),
            "lists": graphs.side_by_side(lists),
            "sets": lessons.sets,
            "codes": attributes.codes,
            "affinity": affinity,
            "value_counts": attributes.value_counts,
            "item_signals": of_items,
            "recency": np.array([(1 + ages / 4) ** -0.7, 0.5**ages], np.float32),
            "mix": np.array([mix.get(mass, 0) for mass in signals.MASSES], np.float32),
        }

    def _with_links(self, sets: Rows, random: np.random.Generator) -> Rows:
        """The sets, and for each item one more: itself with a few that it is linked to."""
        links = self._evidence.links(c.COMPLEMENT_KINDS + c.SUBSTITUTE_KINDS).tocoo()
        if not links.nnz:
            return sets
        order, items = random.permutation(links.nnz), np.arange(self._evidence.item_count)
        linked = Rows.grouped(np.r_[items, links.row[order]], np.r_[items, links.col[order]], None, len(items)).head(6)
        rows = np.r_[sets.row_of_entry, len(sets) + linked.row_of_entry]
        return Rows.grouped(rows, np.r_[sets.items, linked.items], None, len(sets) + len(linked))
