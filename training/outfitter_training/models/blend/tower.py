"""The tower: an embedding of each item from its id, words and photo, and a network that turns a set into a query.

It is trained to tell a set's missing member from members of other sets. Those are drawn as often as they occur, so
it learns what goes together and leaves popularity to other signals.
"""

from dataclasses import dataclass
from typing import Final

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from outfitter.arrays import Floats, Ints, Rows
from outfitter.models.blend.network import Network
from outfitter_training.content import Described
from outfitter_training.models.ranking.tensors import Table

WIDTH: Final = 64
LONGEST_SET: Final = 12


@dataclass(frozen=True)
class Settings:
    epochs: float = 8
    most_samples: int = 2_500_000
    batch: int = 1024
    rivals: int = 512
    id_rate: float = 0.02
    id_l2: float = 0.04
    id_dropout: float = 0.4
    token_rate: float = 0.03
    rate: float = 0.004
    dropout: float = 0.4
    decay: float = 0.1


class Tower(nn.Module):
    def __init__(
        self, described: Described, settings: Settings, random: np.random.Generator, device: torch.device
    ) -> None:
        super().__init__()
        self.settings, self.device, self._tokens = settings, device, described.tokens
        self._photos = torch.from_numpy(described.photos).to(device) if described.photos.any() else None
        self.ids = Table(np.zeros((len(described.tokens), WIDTH), np.float32), settings.id_rate, settings.id_l2, device)
        words = 0.3 * random.standard_normal((len(described.token_vectors), WIDTH), np.float32)
        self.words = Table(words, settings.token_rate, 0, device)
        self.photo = nn.Linear(described.photos.shape[1], WIDTH, bias=False)
        self.item = _two_layers()
        self.query = _two_layers()
        self.shortcut = nn.Parameter(0.3 * torch.eye(WIDTH))
        self.to(device)

    def embed(self, items: Ints) -> Tensor:
        rows = self._tensor(items)
        embedded = self.ids.take(rows)
        bags = self._tokens.take(items)
        if self._photos is None and not len(self._tokens.items):
            return embedded
        if self.training:
            # Without its id now and then, so that words and photo alone can place an item that nobody has bought.
            embedded = embedded * (torch.rand(len(items), 1, device=self.device) >= self.settings.id_dropout)
        described = torch.zeros_like(embedded)
        if len(bags.items):
            tokens, places = np.unique(bags.items, return_inverse=True)
            words, starts = self.words.take(self._tensor(tokens)), self._tensor(bags.starts[:-1])
            weights = torch.from_numpy(bags.weights).to(self.device)
            described = functional.embedding_bag(
                self._tensor(places), words, starts, mode="sum", per_sample_weights=weights
            )
        if self._photos is not None:
            described = described + self.photo(self._photos.index_select(0, rows))
        return embedded + described + self.item(described)

    def loss(self, sets: Rows, rivals: Ints) -> Tensor:
        """Each member of each set is guessed from the others."""
        embedded = self.embed(np.concatenate([sets.items, rivals]))
        members, others = embedded.split([len(sets.items), len(rivals)])
        rows = self._tensor(sets.row_of_entry)
        noisy = members * (torch.rand_like(members) >= self.settings.dropout) / (1 - self.settings.dropout)
        sums = torch.zeros(len(sets), WIDTH, device=self.device).index_add(0, rows, noisy)
        rest = (sums.index_select(0, rows) - noisy) * self._tensor(sets.sizes - 1)[rows, None] ** -0.5
        queries = rest @ self.shortcut + self.query(rest)
        logits = torch.cat([(queries * members).sum(1, keepdim=True), queries @ others.T], 1)
        return -logits.log_softmax(1)[:, 0].sum()

    @torch.no_grad()
    def exported(self) -> tuple[Floats, Network]:
        self.eval()
        everything = np.arange(len(self._tokens), dtype=np.int32)
        blocks = [
            self.embed(block).cpu().numpy() for block in np.array_split(everything, 1 + len(everything) // 20_000)
        ]
        return np.vstack(blocks), as_network(self.shortcut, self.query)

    def _tensor(self, numbers: np.ndarray) -> Tensor:
        return torch.from_numpy(numbers.astype(np.int64)).to(self.device)


def _two_layers() -> nn.Sequential:
    return nn.Sequential(nn.Linear(WIDTH, 2 * WIDTH), nn.ReLU(), nn.Linear(2 * WIDTH, WIDTH))


def as_network(shortcut: Tensor, layers: nn.Sequential) -> Network:
    def plain(tensor: Tensor) -> Floats:
        return tensor.detach().cpu().numpy().copy()

    linear = [layer for layer in layers if isinstance(layer, nn.Linear)]
    return Network(plain(shortcut), [(plain(layer.weight.T), plain(layer.bias)) for layer in linear])


def fit_tower(
    sets: Rows, described: Described, settings: Settings, random: np.random.Generator, device: torch.device
) -> tuple[Floats, Network]:
    sets = _in_pieces(sets)
    tower = Tower(described, settings, random, device)
    if not len(described.tokens.items) and not described.photos.any():
        tower.ids.values[np.unique(sets.items)] += 0.1 * torch.randn(len(np.unique(sets.items)), WIDTH, device=device)
    samples = min(settings.epochs * len(sets.items), settings.most_samples)
    batch = int(np.clip(samples / 100, 128, settings.batch))
    per_step, steps = max(1, batch * len(sets) // len(sets.items)), max(1, int(samples // batch))
    order = np.concatenate([random.permutation(len(sets)) for _ in range(1 + steps * per_step // len(sets))])
    optimiser = torch.optim.AdamW(tower.parameters(), settings.rate, weight_decay=settings.decay, fused=True)
    for step in range(steps):
        rivals = sets.items[random.integers(len(sets.items), size=min(batch, settings.rivals))]
        optimiser.zero_grad()
        tower.loss(sets.take(order[step * per_step : (step + 1) * per_step]), rivals).backward()
        scale = min(1.0, 2 * (1 - step / steps))
        optimiser.param_groups[0]["lr"] = settings.rate * scale
        optimiser.step()
        tower.ids.step(scale)
        tower.words.step(scale)
    return tower.exported()


def _in_pieces(sets: Rows) -> Rows:
    """Long histories cut into runs of neighbours, and with no set of one."""
    place = np.arange(len(sets.items)) - sets.starts[sets.row_of_entry]
    pieces = Rows(np.append(np.flatnonzero(place % LONGEST_SET == 0), len(place)), sets.items, sets.weights)
    return pieces.take(np.flatnonzero(pieces.sizes > 1))
