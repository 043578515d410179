"""A small network as plain arrays: layers with ReLU between them, beside a linear shortcut."""

import numpy as np

from outfitter.arrays import Floats
from outfitter.store import Part, Stored


class Network:
    def __init__(self, shortcut: Floats, layers: list[tuple[Floats, Floats]]) -> None:
        self.shortcut = shortcut
        self.layers = layers

    @classmethod
    def load(cls, part: Part, name: str) -> "Network":
        layers: list[tuple[Floats, Floats]] = []
        while f"{name}.weights{len(layers)}" in part:
            layers.append((part.array(f"{name}.weights{len(layers)}"), part.array(f"{name}.biases{len(layers)}")))
        return cls(part.array(f"{name}.shortcut"), layers)

    def stored(self, name: str) -> dict[str, Stored]:
        arrays: dict[str, Stored] = {f"{name}.shortcut": self.shortcut}
        for number, (weights, biases) in enumerate(self.layers):
            arrays |= {f"{name}.weights{number}": weights, f"{name}.biases{number}": biases}
        return arrays

    def __call__(self, inputs: Floats) -> Floats:
        outputs: Floats = inputs.dot(self.shortcut)
        for number, (weights, biases) in enumerate(self.layers):
            inputs = (np.maximum(inputs, 0, out=inputs) if number else inputs).dot(weights)
            inputs += biases
        return outputs + inputs if self.layers else outputs
