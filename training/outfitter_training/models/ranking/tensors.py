"""Parameters that cost only as much as the rows a batch touches."""

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor


def gather(values: Tensor, rows: Tensor) -> Tensor:
    """`values[rows]`, several times quicker."""
    return values.index_select(0, rows.flatten()).view(*rows.shape, *values.shape[1:])


class Table:
    """Rows of parameters, learned by Adagrad with one step size a row.

    `torch.optim.Adagrad` takes sparse gradients too, but sorts them at each step and refuses an L2 term with them.
    """

    def __init__(self, start: NDArray[np.floating], rate: float, l2: float, device: torch.device) -> None:
        self.values = torch.tensor(start, dtype=torch.float32, device=device)
        self._squares = torch.full((len(start),), 1e-3, device=device)
        self._rate, self._l2 = rate, l2
        self._taken: list[tuple[Tensor, Tensor]] = []

    def take(self, rows: Tensor) -> Tensor:
        """A copy of these rows, whose gradient the next `step` follows."""
        taken = gather(self.values, rows)
        if torch.is_grad_enabled():
            self._taken.append((rows.flatten(), taken.requires_grad_()))
        return taken

    @torch.no_grad()
    def step(self, scale: float = 1.0) -> None:
        while self._taken:
            rows, taken = self._taken.pop()
            assert taken.grad is not None
            gradient = torch.add(taken.grad, taken, alpha=self._l2).view(len(rows), -1)
            self._squares.index_add_(0, rows, torch.linalg.vector_norm(gradient, dim=1) ** 2 / gradient.shape[1])
            gradient *= self._squares.index_select(0, rows).rsqrt_().mul_(-self._rate * scale)[:, None]
            self.values.index_add_(0, rows, gradient)
