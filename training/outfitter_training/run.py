"""What one training run gives each of its steps: a seed, a number of threads and somewhere to show progress."""

import os
import zlib
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from typing import TypeVar

import numpy as np
from rich.progress import Progress

T = TypeVar("T")
Shared = TypeVar("Shared")
Result = TypeVar("Result")


def _usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@dataclass(frozen=True)
class Run:
    seed: int = 0
    threads: int = field(default_factory=_usable_cores)
    progress: Progress | None = None

    def random(self, purpose: str) -> np.random.Generator:
        """A generator of its own for each purpose, so that training one more model changes no other."""
        return np.random.default_rng([self.seed, zlib.crc32(purpose.encode())])

    def map(self, function: Callable[[Shared, T], Result], shared: Shared, tasks: Iterable[T]) -> Iterator[Result]:
        """`function(shared, task)` for each task, in order. It must depend on nothing else, so that it can run anywhere."""
        return (function(shared, task) for task in tasks)

    def track(self, steps: Iterable[T], description: str, total: int | None = None) -> Iterator[T]:
        """Yields `steps` under a progress bar, which goes when they end or the caller stops early."""
        if self.progress is None:
            yield from steps
            return
        task = self.progress.add_task(description, total=total)
        try:
            yield from self.progress.track(steps, total=total, task_id=task)
        finally:
            self.progress.remove_task(task)
