"""The switches and hyperparameters of the pairwise models."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Settings:
    # The paper's three switches: V, MMR, and H- (a depth above 1).
    visual: bool = False
    minimax: bool = False
    depth: int = 1
    width: int = 1
    # How much each layer counts against the one above it.
    attenuation: float = 0.95
    # The variance in equation 6: how far a predictive item's score may stray from the bought one's.
    variance: float = 50.0
    # How often the predictive item is a substitute, where there is a complement too.
    substitute_share: float = 0.5
    # The size of the latent vectors, and of the visual ones.
    factors: int = 48
    # How many principal components of the photos' features the visual term sees.
    components: int = 128

    rate: float = 0.2
    bias_rate: float = 0.3
    projection_rate: float = 0.03
    l2: float = 0.02
    visual_l2: float = 0.02
    bias_l2: float = 0.001
    most_epochs: int = 120
    # A large shop gets fewer epochs, so that training sees about this many tuples.
    most_tuples: int = 12_000_000
