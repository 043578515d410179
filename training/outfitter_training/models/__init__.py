"""Every model, by job and name."""

from importlib import import_module
from typing import Final

from outfitter.models.base import Job
from outfitter_training.models.base import Trainer

# Imported on demand: the research baselines need libraries that a plain training does not.
TRAINERS: Final[dict[Job, dict[str, str]]] = {
    "complete": {
        "blend": "blend.fit:for_completing",
        "popular": "counting:popular",
        "ib-cf": "counting:ib_cf",
        "ib-cf-attr": "counting:ib_cf_attr",
        "ob-cf-lda": "outfit_based:ob_cf_lda",
        "ob-cf-umap": "outfit_based:ob_cf_umap",
        "lightfm": "lightfm:lightfm",
    },
    "rank": {
        "blend": "blend.fit:for_ranking",
        "popular": "counting:popular",
        "bpr": "ranking.minimax:bpr",
        "h-bpr": "ranking.minimax:h_bpr",
        "mmr": "ranking.minimax:mmr",
        "h-mmr": "ranking.minimax:h_mmr",
        "vbpr": "ranking.minimax:vbpr",
        "h-vbpr": "ranking.minimax:h_vbpr",
        "vmmr": "ranking.minimax:vmmr",
        "h-vmmr": "ranking.minimax:h_vmmr",
        "dvbpr": "ranking.cnn:dvbpr",
        "dvmmr": "ranking.cnn:dvmmr",
        "wr-mf": "ranking.wr_mf:wr_mf",
        "apr": "ranking.adversarial:apr",
        "irgan": "ranking.adversarial:irgan",
    },
}

# What a plain training fits, data permitting.
STANDARD: Final = ("popular", "ib-cf", "ib-cf-attr", "h-vmmr", "blend")


def trainer(job: Job, name: str) -> Trainer:
    module, _, attribute = TRAINERS[job][name].partition(":")
    found: Trainer = getattr(import_module(f"{__name__}.{module}"), attribute)
    return found
