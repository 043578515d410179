"""The network that weighs the signals."""

from dataclasses import dataclass
from typing import Final

import numpy as np
import torch
from torch import Tensor, nn
from torch.optim.swa_utils import AveragedModel, get_ema_multi_avg_fn

from outfitter.models.blend.network import Network
from outfitter_training.models.blend.examples import ABSENT, FROM_POOL, Examples
from outfitter_training.models.blend.tower import as_network
from outfitter_training.run import Run

VALIDATION_SHARE: Final = 0.15


@dataclass(frozen=True)
class Settings:
    hidden: tuple[int, int] = (48, 16)
    epochs: int = 8
    batch: int = 64
    rate: float = 0.004
    decay: float = 0.05
    average: float = 1.0
    tail: float = 0.3


class Ranker(nn.Module):
    def __init__(self, width: int, hidden: tuple[int, int]) -> None:
        super().__init__()
        self.shortcut = nn.Parameter(torch.zeros(width, 1))
        first, second = hidden
        self.layers = nn.Sequential(
            nn.Linear(width, first), nn.ReLU(), nn.Linear(first, second), nn.ReLU(), nn.Linear(second, 1)
        )

    def forward(self, signals: Tensor) -> Tensor:
        scores: Tensor = signals @ self.shortcut + self.layers(signals)
        return scores.squeeze(-1)


def catalog_loss(scores: Tensor, offsets: Tensor) -> Tensor:
    return -(scores + offsets).log_softmax(1)[:, 0].mean()


def candidates_loss(scores: Tensor, offsets: Tensor) -> Tensor:
    """The answer against random items alone. It has the same optimum, and more to say about the long tail."""
    rivals = scores[:, 1 + FROM_POOL :].masked_fill(offsets[:, 1 + FROM_POOL :] == ABSENT, ABSENT)
    return -torch.cat([scores[:, :1], rivals], 1).log_softmax(1)[:, 0].mean()


def fit_ranker(
    examples: Examples, settings: Settings, run: Run, random: np.random.Generator, device: torch.device
) -> tuple[Network, dict[str, float]]:
    """The network from the epoch that did best on questions it never saw, and its figures on those."""
    sample = examples.signals[:: 1 + len(examples) // 3_000].astype(np.float32).reshape(-1, examples.signals.shape[-1])
    mean, spread = sample.mean(axis=0, dtype=np.float64).astype(np.float32), sample.std(axis=0, dtype=np.float64)
    used = np.flatnonzero(spread > 1e-3)
    # A floor, so that a signal that is nearly always zero is not blown up the one time that it is not.
    scale = 1 / np.maximum(spread[used], 0.1).astype(np.float32)
    signals = torch.from_numpy(examples.signals).index_select(2, torch.from_numpy(used)).to(device)
    signals.sub_(torch.from_numpy(mean[used]).to(device)).mul_(torch.from_numpy(scale).to(device))
    offsets = torch.from_numpy(examples.offsets).to(device)
    held = (random.random(examples.sources.max() + 1) < VALIDATION_SHARE)[examples.sources]
    training, validation = np.flatnonzero(~held), np.flatnonzero(held)

    ranker = Ranker(len(used), settings.hidden).to(device)
    batches = max(1, len(training) // settings.batch)
    averaged = AveragedModel(ranker, multi_avg_fn=get_ema_multi_avg_fn(1 - 1 / max(batches * settings.average, 1)))
    optimiser = torch.optim.AdamW(ranker.parameters(), settings.rate, weight_decay=settings.decay, fused=True)
    best: tuple[Network, dict[str, float]] | None = None
    for _ in run.track(range(settings.epochs), "Weighing signals", settings.epochs):
        for batch in np.array_split(random.permutation(training), batches):
            rows = torch.from_numpy(batch).to(device)
            scores, batch_offsets = ranker(signals.index_select(0, rows).float()), offsets[rows]
            optimiser.zero_grad()
            (catalog_loss(scores, batch_offsets) + settings.tail * candidates_loss(scores, batch_offsets)).backward()
            optimiser.step()
            averaged.update_parameters(ranker)
        with torch.no_grad():
            figures = _figures(averaged(signals[validation].float()), offsets[validation])
        if best is not None and figures["loss"] >= best[1]["loss"]:
            break
        best = as_network(averaged.module.shortcut, averaged.module.layers), figures
    assert best is not None
    return _on_raw_signals(best[0], mean, scale, used), best[1] | {"retrieved": float(examples.retrieved.mean())}


def _figures(scores: Tensor, offsets: Tensor) -> dict[str, float]:
    counts = offsets[:, 1:].exp()
    above = ((scores[:, 1:] > scores[:, :1]) * counts).sum(1)
    return {
        "loss": catalog_loss(scores, offsets).item(),
        "tail": candidates_loss(scores, offsets).item(),
        "auc": (1 - above / counts.sum(1).clamp(min=1)).mean().item(),
        "hr@10": (above < 10).float().mean().item(),
    }


def _on_raw_signals(network: Network, mean: np.ndarray, scale: np.ndarray, used: np.ndarray) -> Network:
    """Folds the scaling and the choice of signals into the first layer."""

    def widened(weights: np.ndarray) -> np.ndarray:
        wide = np.zeros((len(mean), weights.shape[1]), np.float32)
        wide[used] = weights * scale[:, None]
        return wide

    (weights, biases), middle, (last_weights, last_bias) = network.layers
    weights, shortcut = widened(weights), widened(network.shortcut)[:, 0]
    layers = [(weights, biases - mean @ weights), middle, (last_weights[:, 0], last_bias - mean @ shortcut)]
    return Network(shortcut, layers)
