"""Running one function over many tasks, in this process or on a Ray cluster."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Protocol, Self, TypeVar

import numpy as np
from numpy.typing import NDArray

from outfitter.extras import naming_the_extra

Shared = TypeVar("Shared")
Task = TypeVar("Task")
Result = TypeVar("Result")


class Spread(Protocol):
    def __call__(
        self, function: Callable[[Shared, Task], Result], shared: Shared, tasks: Iterable[Task]
    ) -> Iterator[Result]:
        """`function(shared, task)` for each task, in order.

        It may run twice, on a machine that has none of this one's files, and on arrays that are read-only.
        """


def here(function: Callable[[Shared, Task], Result], shared: Shared, tasks: Iterable[Task]) -> Iterator[Result]:
    return (function(shared, task) for task in tasks)


def spread_over(address: str | None) -> AbstractContextManager[Spread]:
    """The Ray cluster at that address or, with none, this process."""
    if not address:
        return nullcontext(here)
    with naming_the_extra("--ray"):
        from outfitter.cluster import connected
    return connected(address)


class Carried:
    """Files of a folder, for a `shared` to hold. On another machine, `folder` is a copy that goes when this does."""

    def __init__(self, folder: Path, files: Iterable[str]) -> None:
        self.folder, self._files = folder, list(files)
        self._copy: TemporaryDirectory[str] | None = None

    def __reduce__(self) -> tuple[Any, ...]:
        contents = {file: np.fromfile(self.folder / file, np.uint8) for file in self._files}
        return self._unpacked, (self.folder.name, contents)

    @classmethod
    def _unpacked(cls, name: str, contents: dict[str, NDArray[np.uint8]]) -> Self:
        copy = TemporaryDirectory(prefix="outfitter-")
        carried = cls(Path(copy.name, name), contents)
        carried._copy = copy
        for file, content in contents.items():
            (carried.folder / file).parent.mkdir(parents=True, exist_ok=True)
            content.tofile(carried.folder / file)
        return carried
