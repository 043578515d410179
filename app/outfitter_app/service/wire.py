"""Bodies in and JSON out, in plain ASGI: Starlette's request and response objects cost as much as a cached answer."""

from collections.abc import Iterable
from typing import Any, Final

import orjson
from starlette.requests import ClientDisconnect
from starlette.types import Receive, Scope, Send

from outfitter.errors import NotFoundError, OutfitterError, RequestError
from outfitter_app.service.follower import NotReadyError

MAX_BODY: Final = 8 * 1024 * 1024


class TooLargeError(OutfitterError):
    def __init__(self) -> None:
        super().__init__(f"The body is over the limit of {MAX_BODY // 1024**2} MB")


_STATUS: Final = {NotFoundError: 404, TooLargeError: 413, NotReadyError: 503}


async def read_body(scope: Scope, receive: Receive) -> bytes:
    for name, value in scope["headers"]:
        if name == b"content-length" and int(value) > MAX_BODY:
            raise TooLargeError
    chunks, size = [], 0
    while True:
        message = await receive()
        if message["type"] == "http.disconnect":
            raise ClientDisconnect
        chunks.append(message.get("body", b""))
        size += len(chunks[-1])
        if size > MAX_BODY:
            raise TooLargeError
        if not message.get("more_body"):
            return b"".join(chunks)


async def send_json(send: Send, status: int, body: bytes, headers: Iterable[tuple[bytes, bytes]] = ()) -> None:
    head = [(b"content-type", b"application/json"), (b"content-length", b"%d" % len(body)), *headers]
    await send({"type": "http.response.start", "status": status, "headers": head})
    await send({"type": "http.response.body", "body": body})


def refusal(error: OutfitterError) -> tuple[int, bytes]:
    """The status and body that tell a client about an error. A bad field is told in FastAPI's own form."""
    detail: Any = str(error)
    if isinstance(error, RequestError):
        detail = [{"loc": ["body", *error.field.split(".")], "msg": str(error), "type": "value_error"}]
        return 422, orjson.dumps({"detail": detail})
    return _STATUS[type(error)], orjson.dumps({"detail": detail})
