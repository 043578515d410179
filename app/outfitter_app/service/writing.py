"""The routes that change the live state."""

import inspect
from collections.abc import Awaitable, Callable
from typing import Any

from fastapi import APIRouter, Request, Response
from fastapi.routing import APIRoute
from starlette.concurrency import run_in_threadpool

from outfitter.live import writes
from outfitter.live.rows import EventRows, ItemRows, LookRows
from outfitter.validation import parse
from outfitter_app.service.follower import Follower
from outfitter_app.service.wire import check_shape, json_response, read_body


class RowsRoute(APIRoute):
    """Reads its body as questions do: within the limit, whatever its content type, with errors that name the row."""

    def get_route_handler(self) -> Callable[[Request], Any]:
        rows = inspect.signature(self.endpoint).parameters["body"].annotation
        endpoint: Callable[[Any], Awaitable[Any]] = self.endpoint

        def parsed(body: bytes) -> Any:
            check_shape(body)
            return parse(rows, b"[%b]" % body if body.lstrip().startswith(b"{") else body)

        async def handle(request: Request) -> Response:
            return json_response(await endpoint(await run_in_threadpool(parsed, await read_body(request.receive))))

        return handle


def writing_routes(follower: Follower) -> APIRouter:
    router = APIRouter(tags=["Keep up to date"], route_class=RowsRoute)

    @router.patch("/items", operation_id="patch_items")
    async def change_items(body: ItemRows) -> writes.Patched:
        """Adds items and variants, and changes stock, prices and attributes."""
        return await follower.write(lambda live: writes.patch_items(live, body.root))

    @router.post("/events", operation_id="post_events")
    async def record_events(body: EventRows) -> writes.Recorded:
        """Views, carts and purchases. Each moves its shopper's next answer."""
        return await follower.write(lambda live: writes.record_events(live, body.root))

    @router.post("/outfits", operation_id="post_outfits")
    async def approve_looks(body: LookRows) -> writes.Approved:
        """`/outfits/looks` shows them first from now on, and the next training learns from them."""
        return await follower.write(lambda live: writes.approve_looks(live, body.root))

    @router.delete("/outfits", operation_id="delete_outfits")
    async def withdraw_looks(body: LookRows) -> writes.Withdrawn:
        """Takes back the approved looks with these items, in any order."""
        return await follower.write(lambda live: writes.withdraw_looks(live, body.root))

    return router
