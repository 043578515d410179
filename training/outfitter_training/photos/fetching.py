"""Fetching photos by URL, with limits on size and time."""

from collections import Counter
from collections.abc import Iterator
from contextlib import aclosing, contextmanager
from dataclasses import dataclass
from typing import Final

import anyio
import httpx
from anyio.from_thread import BlockingPortal, start_blocking_portal

from outfitter_training.photos.files import MOST_BYTES, Problem

SECONDS: Final = 20.0
MOST_REDIRECTS: Final = 5
# A host that fails to answer this many times running is asked no more, or each of its photos would take `SECONDS`.
MOST_FAILURES: Final = 24


@dataclass(frozen=True)
class Fetched:
    # None if the server said that the photo has not changed.
    content: bytes | None
    # A header line that asks whether it has changed since, or nothing if the server offers no way to ask.
    condition: bytes


class Fetcher:
    """Called from threads. The client is asynchronous because only that kind can have a deadline for a whole call."""

    def __init__(self, portal: BlockingPortal, client: httpx.AsyncClient) -> None:
        self._portal, self._client = portal, client
        self._failures: Counter[bytes] = Counter()

    def fetch(self, url: str, condition: bytes = b"") -> Fetched | Problem:
        return self._portal.call(self._fetch, url, condition)

    async def _fetch(self, url: str, condition: bytes) -> Fetched | Problem:
        name, _, value = condition.partition(b":")
        host = b""
        try:
            request = self._client.build_request("GET", url, headers={name: value} if name else None)
            host = request.url.netloc
            if self._failures[host] >= MOST_FAILURES:
                return Problem.NOT_FETCHED
            with anyio.fail_after(SECONDS):
                found = await self._follow(request, condition)
        except (httpx.TransportError, TimeoutError):
            self._failures[host] += 1
            return Problem.NOT_FETCHED
        except (httpx.InvalidURL, ValueError):
            return Problem.NOT_FETCHED
        self._failures[host] = 0
        return found

    async def _follow(self, request: httpx.Request, condition: bytes) -> Fetched | Problem:
        # Left to follow redirects itself, httpx would read their bodies whatever their size.
        for _ in range(MOST_REDIRECTS + 1):
            if not 0 < (request.url.port or 80) < 2**16:
                break
            async with aclosing(await self._client.send(request, stream=True)) as response:
                if response.next_request is None:
                    return await _read(response, condition)
                request = response.next_request
        return Problem.NOT_FETCHED


async def _read(response: httpx.Response, condition: bytes) -> Fetched | Problem:
    if response.status_code == httpx.codes.NOT_MODIFIED and condition:
        await response.aread()
        return Fetched(None, condition)
    if response.status_code in (httpx.codes.NOT_FOUND, httpx.codes.GONE):
        return Problem.MISSING
    if response.status_code != httpx.codes.OK:
        return Problem.NOT_FETCHED
    content = bytearray()
    async for chunk in response.aiter_raw():
        content += chunk
        if len(content) > MOST_BYTES:
            return Problem.TOO_LARGE
    headers = {name.lower(): value for name, value in response.headers.raw}
    for offered, asked in ((b"etag", b"If-None-Match:"), (b"last-modified", b"If-Modified-Since:")):
        if offered in headers:
            return Fetched(bytes(content), asked + headers[offered])
    return Fetched(bytes(content), b"")


@contextmanager
def open_fetcher() -> Iterator[Fetcher]:
    # Pictures are compressed already, and a compressed body could unfold past any limit.
    client = httpx.AsyncClient(headers={"Accept-Encoding": "identity", "User-Agent": "outfitter"}, timeout=None)
    with start_blocking_portal() as portal, portal.wrap_async_context_manager(client):
        yield Fetcher(portal, client)
