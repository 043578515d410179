"""The objects under one S3 prefix. Keys, region and endpoint come from the usual `AWS_*` variables."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import datetime, timedelta
from pathlib import Path
from typing import Final

from obstore.exceptions import AlreadyExistsError, BaseError
from obstore.store import S3Store

from outfitter.errors import StoreError, UnavailableError

_PART_BYTES: Final = 16 * 2**20


class Bucket:
    """Any failure but a missing object is an `UnavailableError`, so that an outage never passes for an empty store."""

    def __init__(self, url: str) -> None:
        self._url = url
        name, _, prefix = url.partition("://")[2].partition("/")
        if not re.fullmatch(r"[\w.-]+", name):
            raise StoreError(f"{url} names no bucket: write s3://bucket/prefix")
        self.endpoint = os.environ.get("AWS_ENDPOINT_URL_S3") or os.environ.get("AWS_ENDPOINT_URL", "")
        try:
            self._objects = S3Store(
                name,
                prefix=prefix or None,
                client_options={
                    "allow_http": self.endpoint.startswith("http://"),
                    # The whole of a large file may take long, but a silence may not.
                    "timeout": timedelta(hours=1),
                    "read_timeout": timedelta(seconds=30),
                },
                retry_config={"max_retries": 3, "retry_timeout": timedelta(seconds=20)},
            )
        except (BaseError, ValueError) as error:
            raise StoreError(f"cannot use {url}: {_gist(error)}") from None

    def read(self, key: str) -> bytes | None:
        with self._reaching(), _unless_missing():
            return bytes(self._objects.get(key).bytes())
        return None

    def has(self, key: str) -> bool:
        with self._reaching(), _unless_missing():
            return bool(self._objects.head(key))
        return False

    def download(self, key: str, path: Path) -> None:
        """A missing object leaves no file."""
        for chunk in self._chunks(key):
            path.parent.mkdir(parents=True, exist_ok=True)
            with path.open("ab") as file:
                file.write(chunk)

    def write(self, key: str, content: bytes | Path) -> None:
        with self._reaching():
            self._objects.put(key, content, chunk_size=_PART_BYTES, max_concurrency=4)

    def write_once(self, key: str, content: bytes) -> None:
        with self._reaching(), suppress(AlreadyExistsError):
            self._objects.put(key, content, mode="create")

    def folders(self, prefix: str) -> list[str]:
        with self._reaching():
            found = self._objects.list_with_delimiter(prefix)["common_prefixes"]
        return sorted(path.rpartition("/")[2] for path in found)

    def files(self, prefix: str) -> dict[str, datetime]:
        """When each object was written."""
        with self._reaching():
            return {it["path"]: it["last_modified"] for it in self._objects.list(prefix).collect()}

    def delete(self, keys: list[str]) -> None:
        with self._reaching():
            self._objects.delete(keys)

    def _chunks(self, key: str) -> Iterator[bytes]:
        with self._reaching(), _unless_missing():
            stream = self._objects.get(key).stream()
            yield b""
            yield from map(bytes, stream)

    @contextmanager
    def _reaching(self) -> Iterator[None]:
        try:
            yield
        except (BaseError, OSError) as error:
            raise UnavailableError(f"cannot use {self._url}: {_gist(error)}") from None


@contextmanager
def _unless_missing() -> Iterator[None]:
    try:
        yield
    except FileNotFoundError as error:
        if "<Code>NoSuchBucket</Code>" in str(error):
            raise


def _gist(error: Exception) -> str:
    """Without its timings and request ids, so that a lasting fault reads the same each time and is logged once."""
    text = str(error)
    if code := re.search(r"<Code>(\w+)</Code>", text):
        return f"S3 answered {code[1]}"
    return re.sub(r" in [\d.]+\S?s\b.*? - ", ": ", text.partition("\n")[0])
