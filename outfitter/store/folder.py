"""A store in a folder: `versions/NAME/` for each version, and `CURRENT` holding one name."""

import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from outfitter.errors import StoreError
from outfitter.store.version import Draft, Manifest, Version


class Store:
    def __init__(self, folder: str | Path) -> None:
        self.folder = Path(folder).expanduser().absolute()
        self._versions = self.folder / "versions"
        self._pointer = self.folder / "CURRENT"

    def names(self) -> list[str]:
        """Every version, oldest first."""
        return sorted(path.name for path in self._versions.glob("[0-9]*"))

    def current(self) -> str | None:
        try:
            return self._pointer.read_text().strip()
        except (FileNotFoundError, NotADirectoryError):
            return None

    def describe(self, name: str) -> Version:
        """The version with its manifest read and its files unchecked."""
        if name not in self.names():
            raise StoreError(f"{self.folder} has no version {name}. It has: {', '.join(self.names()) or 'none'}")
        return Version.read(self._versions / name)

    def open(self, name: str | None = None) -> Version:
        """The named version, or the current one, with every file checked."""
        name = name or self.current()
        if name is None:
            raise StoreError(f"{self.folder} has no trained version: run `outfitter train SHOP`, or `outfitter demo`")
        version = self.describe(name)
        version.verify()
        return version

    def use(self, name: str) -> None:
        """Checks a version and makes it current, in one atomic step."""
        self.open(name)
        pointer = self.folder / f".current-{secrets.token_hex(4)}"
        pointer.write_text(f"{name}\n")
        _sync(pointer)
        pointer.replace(self._pointer)
        _sync(self.folder)

    @contextmanager
    def draft(self) -> Iterator[Draft]:
        """A folder to write a version in. It is removed unless it was added to the store."""
        folder = self._versions / f".draft-{secrets.token_hex(4)}"
        try:
            folder.mkdir(parents=True)
        except OSError as error:
            raise StoreError(f"cannot write to the store {self.folder}: {error.strerror}") from error
        try:
            yield Draft(folder)
        finally:
            shutil.rmtree(folder, ignore_errors=True)

    def add(self, draft: Draft, manifest: Manifest) -> Version:
        """Seals a draft and gives it its name. It is not current until `use` says so."""
        draft.seal(manifest)
        for path in (*draft.folder.rglob("*"), draft.folder):
            _sync(path)
        # Names sort by age, and the random end keeps them apart between stores that share a cache.
        name = f"{manifest.created:%Y%m%d-%H%M%S}-{manifest.created.microsecond // 1000:03}{secrets.token_hex(3)}"
        folder = draft.folder.rename(self._versions / name)
        _sync(self._versions)
        return Version.read(folder)


def _sync(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
