"""The path of a question through the service: cache, validation, the engine, JSON."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from hashlib import blake2b
from typing import Any, Final

import orjson

from outfitter.engine import Engine
from outfitter.requests import Question, Request
from outfitter.validation import parse
from outfitter_app.service.cache import LARGEST_ANSWER, SharedCache, local_cache
from outfitter_app.service.follower import Follower
from outfitter_app.service.settings import Settings

# Past this many items, handing a request to a thread costs less than keeping the others waiting.
LONG_LIST: Final = 300


@dataclass(frozen=True, slots=True)
class Asker:
    """A route's way from its path and body to a question."""

    body: type[Request]
    endpoint: Callable[..., Question]


class Answering:
    def __init__(self, follower: Follower, settings: Settings) -> None:
        self._follower = follower
        self._local = local_cache(settings.cache_ttl) if settings.cache_ttl else None
        self.shared: SharedCache | None = None
        if settings.cache_ttl and settings.redis_url:
            self.shared = SharedCache(settings.redis_url, settings.cache_ttl, settings.redis_timeout)
        self._threads = ThreadPoolExecutor(2, "long-request")

    async def answer(self, asker: Asker, path: str, path_fields: dict[str, Any], body: bytes) -> tuple[bytes, bool]:
        """The answer's JSON, and whether it came from a cache."""
        engine = self._follower.engine
        if self._local is None:
            return await self._computed(engine, _question(asker, path_fields, body)), False

        digest = blake2b(b"%d:%b%b" % (len(path), path.encode(), body), digest_size=16).hexdigest()
        key = f"{engine.trained.name}:{digest}"
        if (answer := self._local.get(key)) is not None:
            return answer, True
        question = _question(asker, path_fields, body)
        if self.shared is not None and (answer := await self.shared.get(key)) is not None:
            self._local[key] = answer
            return answer, True
        answer = await self._computed(engine, question)
        if len(answer) <= LARGEST_ANSWER:
            self._local[key] = answer
            if self.shared is not None:
                await self.shared.set(key, answer)
        return answer, False

    async def _computed(self, engine: Engine, question: Question) -> bytes:
        shopper = engine.trained.shoppers.find(question.user_id)

        def compute() -> bytes:
            return orjson.dumps(engine.answer(question, shopper))

        if question.request.size <= LONG_LIST:
            return compute()
        return await asyncio.get_running_loop().run_in_executor(self._threads, compute)


def _question(asker: Asker, path_fields: dict[str, Any], body: bytes) -> Question:
    return asker.endpoint(body=parse(asker.body, body if body.strip() not in (b"", b"null") else b"{}"), **path_fields)
