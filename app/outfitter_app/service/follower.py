"""Keeps a worker on the store's current version."""

import asyncio
import gc
import logging
from typing import Final

from outfitter.engine import Engine
from outfitter.errors import OutfitterError, StoreError
from outfitter.store import Store
from outfitter.trained import Trained

POLL_SECONDS: Final = 0.25
RETRY_SECONDS: Final = 10.0
log = logging.getLogger("outfitter")


class NotReadyError(OutfitterError):
    """This worker has nothing to answer from yet."""


class Follower:
    def __init__(self, store: Store) -> None:
        self.store = store
        self._engine: Engine | None = None
        self._problem = "starting"
        self._refused: tuple[str | None, float] | None = None

    @property
    def engine(self) -> Engine:
        """Read it once for a request: the next read may give a newer version."""
        if self._engine is None:
            raise NotReadyError(self._problem)
        return self._engine

    async def follow(self) -> None:
        while True:
            await asyncio.sleep(POLL_SECONDS)
            await self.catch_up()

    async def catch_up(self) -> None:
        """Switches to the current version once it is checked and warm. One that fails leaves the running one."""
        name, now = None, asyncio.get_running_loop().time()
        try:
            name = await asyncio.to_thread(self.store.current)
            if self._engine is not None and name in (None, self._engine.trained.name):
                return
            if self._refused is not None and name == self._refused[0] and now < self._refused[1]:
                return
            self._engine = await asyncio.to_thread(self._load, name)
            log.info("serving version %s", name)
        except Exception as error:
            if str(error) != self._problem:
                log.error("%s", error, exc_info=not isinstance(error, StoreError))
            self._problem, self._refused = str(error), (name, now + RETRY_SECONDS)

    def _load(self, name: str | None) -> Engine:
        trained = Trained(self.store.open(name))
        engine = Engine(trained, trained.catalog)
        engine.warm()
        gc.collect()
        return engine
