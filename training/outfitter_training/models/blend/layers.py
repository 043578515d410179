"""Torch layers that start from a given generator, and end as plain arrays."""

from itertools import pairwise

import numpy as np
import torch
from torch import Tensor, nn

from outfitter.arrays import Floats
from outfitter.models.blend.network import Network


def uniform(rows: int, columns: int, random: np.random.Generator) -> nn.Parameter:
    return nn.Parameter(torch.from_numpy(random.uniform(-1, 1, (rows, columns)) / max(rows, 1) ** 0.5).float())


class Layers(nn.Module):
    """The trainable form of `Network`."""

    def __init__(self, widths: tuple[int, ...], shortcut: Tensor, random: np.random.Generator) -> None:
        super().__init__()
        self.shortcut = nn.Parameter(shortcut)
        self.weights = nn.ParameterList(uniform(rows, columns, random) for rows, columns in pairwise(widths))
        self.biases = nn.ParameterList(torch.zeros(width) for width in widths[1:])

    def forward(self, inputs: Tensor) -> Tensor:
        hidden = inputs
        for number, (weights, biases) in enumerate(zip(self.weights, self.biases, strict=True)):
            hidden = torch.addmm(biases, hidden.relu_() if number else hidden, weights)
        return torch.addmm(hidden, inputs, self.shortcut)

    def exported(self) -> Network:
        layers = [(_plain(weights), _plain(biases)) for weights, biases in zip(self.weights, self.biases, strict=True)]
        return Network(_plain(self.shortcut), layers)


def _plain(tensor: Tensor) -> Floats:
    return tensor.detach().cpu().numpy().copy()
