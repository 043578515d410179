"""Finding and reading the files of a public data set."""

from pathlib import Path
from typing import Any

import orjson

from outfitter.errors import ShopError
from outfitter_training.shop.files import reading


def find(folder: Path, *patterns: str) -> Path | None:
    """The file that fits the first pattern that any does."""
    if not folder.is_dir():
        raise ShopError(f"{folder} is not a folder: name the one that the data set was unpacked in")
    for pattern in patterns:
        found = sorted(folder.glob(pattern))
        if len(found) > 1:
            raise ShopError(f"{folder} has both {found[0].name} and {found[1].name}: keep one")
        if found:
            return found[0]
    return None


def require(folder: Path, *patterns: str) -> Path:
    path = find(folder, *patterns)
    if path is None:
        raise ShopError(f"{folder} has no {' or '.join(patterns)}")
    return path


def read_json(path: Path) -> Any:
    with reading(path):
        try:
            return orjson.loads(path.read_text(encoding="utf-8-sig"))
        except orjson.JSONDecodeError as error:
            raise ShopError(f"{path} is not JSON: {error}") from error
