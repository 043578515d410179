"""`wr-mf`: weighted regularised matrix factorisation (Hu, Koren and Volinsky, 2008), by the implicit library."""

from typing import Any, Final

from scipy.sparse import csr_matrix
from threadpoolctl import threadpool_limits

from outfitter_training.evidence import Evidence, as_matrix
from outfitter_training.models.base import Fitted
from outfitter_training.models.ranking.export import export_factors
from outfitter_training.models.ranking.fitting import need_shoppers
from outfitter_training.models.research import research_library
from outfitter_training.run import Run

SETTINGS: Final[dict[str, Any]] = {"factors": 48, "alpha": 100.0, "regularization": 100.0, "iterations": 15}
# Its scores run from about 0 to 1, where boosts expect them to be like log-odds.
STRETCH: Final = 5


def wr_mf(evidence: Evidence, run: Run) -> Fitted:
    need_shoppers(evidence)
    library = research_library("implicit.cpu.als", "wr-mf")
    # It runs threads of its own, and warns if BLAS does too.
    with threadpool_limits(1, "blas"):
        model = library.AlternatingLeastSquares(**SETTINGS, num_threads=run.threads, random_state=run.random("wr-mf"))
        model.fit(csr_matrix(as_matrix(evidence.histories, evidence.item_count)), show_progress=False)
    arrays = export_factors(model.item_factors, STRETCH * model.user_factors, evidence.histories, run, shoppers=True)
    return Fitted("factors", arrays, SETTINGS)
