"""Finding the file that a catalog's `image` names, and the reasons for doing without a photo."""

from collections.abc import Callable, Generator, Sequence
from concurrent.futures import ThreadPoolExecutor
from enum import StrEnum
from pathlib import Path
from typing import Final, TypeVar

import polars as pl

from outfitter import columns as c
from outfitter_training.run import Run

T = TypeVar("T")

MOST_BYTES: Final = 20_000_000
BATCH: Final = 32
# How many photos are read or fetched at once.
AT_A_TIME: Final = 6


class Problem(StrEnum):
    """Each is a phrase for `Shop.left_out`."""

    MISSING = "photos that are missing"
    OUTSIDE = "photos outside the shop folder"
    TOO_LARGE = "photos that are too large"
    NO_PICTURE = "photos that are not pictures"
    NOT_FETCHED = "photos that could not be fetched"


def items_by_image(catalog: pl.DataFrame) -> dict[str, list[int]]:
    """The items that show each path or URL."""
    items_of: dict[str, list[int]] = {}
    for item, cell in enumerate(catalog[c.IMAGE] if c.IMAGE in catalog.columns else ()):
        if image := (cell or "").strip():
            items_of.setdefault(image, []).append(item)
    return items_of


def is_url(image: str) -> bool:
    return image.lower().startswith(("http://", "https://"))


def read_file(folder: Path, image: str) -> bytes | Problem:
    try:
        # A catalog saved on Windows has backslashes.
        path = (folder / image.replace("\\", "/")).resolve()
        if not path.is_relative_to(folder.resolve()):
            return Problem.OUTSIDE
        if not path.is_file():
            return Problem.MISSING
        return Problem.TOO_LARGE if path.stat().st_size > MOST_BYTES else path.read_bytes()
    except (OSError, ValueError, RuntimeError):
        return Problem.MISSING


def in_batches(
    work: Callable[[str], T], images: Sequence[str], threads: int, run: Run, description: str
) -> Generator[dict[str, T], None, None]:
    """Each image's result, a batch at a time. Threads work on the next batch while the caller has this one."""
    pool = ThreadPoolExecutor(threads)
    try:
        coming = pool.map(work, images[:BATCH])
        starts = range(0, len(images), BATCH)
        for at in run.track(starts, description, len(starts)):
            ready, coming = coming, pool.map(work, images[at + BATCH : at + 2 * BATCH])
            yield dict(zip(images[at : at + BATCH], ready, strict=True))
    finally:
        pool.shutdown(cancel_futures=True)
