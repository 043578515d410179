"""Where torch computes."""

from collections.abc import Iterator
from contextlib import contextmanager

import torch


@contextmanager
def torch_device(threads: int) -> Iterator[torch.device]:
    """A GPU if there is one, else the CPU with this many threads. Torch's own settings are put back afterwards."""
    threads_before = torch.get_num_threads()
    # On a GPU, sums into shared rows otherwise land in any order, and a seed would not repeat.
    settle = torch.cuda.is_available() and not torch.are_deterministic_algorithms_enabled()
    torch.set_num_threads(threads)
    if settle:
        torch.use_deterministic_algorithms(True, warn_only=True)
    try:
        yield torch.device("cuda" if torch.cuda.is_available() else "cpu")
    finally:
        torch.set_num_threads(threads_before)
        if settle:
            torch.use_deterministic_algorithms(False)
