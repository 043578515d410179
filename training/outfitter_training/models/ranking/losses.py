"""The paper's objective, to be minimised. Scores come stacked: bought (i), negative (j) and perhaps predictive (k)."""

from typing import Final

import torch
from torch import Tensor
from torch.nn.functional import softplus

LOWEST_QUALITY: Final = 0.75


def quality(distance: Tensor, ideal: float) -> Tensor:
    """Equation 4, with the ideal distance as its own standard deviation (section 5.6)."""
    return torch.exp(-((distance - ideal) ** 2) / (2 * ideal**2)).clamp(min=LOWEST_QUALITY)


def bpr(scores: Tensor) -> Tensor:
    """The negative logarithm of equation 1."""
    return softplus(scores[1] - scores[0])


def minimax(scores: Tensor, quality: Tensor | float, variance: float) -> Tensor:
    """Equation 8 without its L2 term, which `Table.step` applies."""
    return quality * bpr(scores) + (scores[0] - scores[2]) ** 2 / (2 * variance)
