"""Answers already given: in this process, and behind that in Redis."""

import asyncio
import logging
from typing import Final

from cachetools import TTLCache
from redis.asyncio import Redis
from redis.asyncio.retry import Retry
from redis.backoff import NoBackoff
from redis.exceptions import MaxConnectionsError, RedisError

LOCAL_BYTES: Final = 48_000_000
LARGEST_ANSWER: Final = 1_000_000
MOST_CONNECTIONS: Final = 64
PROBE_SECONDS: Final = 1.0
# What an entry's key and bookkeeping take, beside the answer itself.
_ENTRY_BYTES: Final = 400
log = logging.getLogger("outfitter")


def local_cache(ttl: float) -> "TTLCache[str, bytes]":
    return TTLCache(LOCAL_BYTES, ttl, getsizeof=lambda answer: len(answer) + _ENTRY_BYTES)


class SharedCache:
    """Redis as a cache that cannot fail a request. After one failure it is left alone until a probe gets through."""

    def __init__(self, url: str, ttl: float, timeout: float) -> None:
        self._redis = Redis.from_url(
            url,
            socket_timeout=timeout,
            socket_connect_timeout=timeout,
            retry=Retry(NoBackoff(), 0),
            max_connections=MOST_CONNECTIONS,
        )
        self._milliseconds = max(1, round(ttl * 1000))
        self._reachable = True

    async def get(self, key: str) -> bytes | None:
        answer = await self._call("GET", f"outfitter:answer:{key}")
        return answer if isinstance(answer, bytes) else None

    async def set(self, key: str, answer: bytes) -> None:
        await self._call("SET", f"outfitter:answer:{key}", answer, "PX", self._milliseconds)

    async def watch(self) -> None:
        try:
            while True:
                await asyncio.sleep(PROBE_SECONDS)
                if not self._reachable and await self._try("SET", "outfitter:probe", b"", "PX", 1):
                    self._reachable = True
                    log.info("the Redis cache is back")
        finally:
            await self._redis.aclose()

    async def _call(self, *command: str | bytes | int) -> object:
        return await self._try(*command) if self._reachable else None

    async def _try(self, *command: str | bytes | int) -> object:
        try:
            return await self._redis.execute_command(*command)  # type: ignore[no-untyped-call]
        except MaxConnectionsError:
            return None
        except (RedisError, OSError) as error:
            if self._reachable:
                log.warning("going on without the Redis cache: %s", error)
            self._reachable = False
            return None
