"""The one place where the service is built from its parts."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from importlib.metadata import version
from typing import Any

from fastapi import FastAPI, Request, Response
from starlette.types import ASGIApp

from outfitter.errors import OutfitterError
from outfitter.store import Store
from outfitter_app.service.answering import Answering
from outfitter_app.service.examples import with_examples
from outfitter_app.service.follower import Follower, NotReadyError
from outfitter_app.service.health import health_routes
from outfitter_app.service.questions import with_questions
from outfitter_app.service.settings import Settings
from outfitter_app.service.wire import refusal


def build(settings: Settings | None = None) -> ASGIApp:
    settings = settings or Settings.from_environment()
    follower = Follower(Store(settings.store))
    answering = Answering(follower, settings)

    @asynccontextmanager
    async def lifespan(_app: FastAPI) -> AsyncIterator[None]:
        await follower.catch_up()
        chores = [follower.follow(), *([answering.shared.watch()] if answering.shared else [])]
        running = asyncio.gather(*chores)
        yield
        running.cancel()
        with suppress(asyncio.CancelledError):
            await running

    app = FastAPI(
        title="Outfitter",
        summary="Complete an outfit, and rank items for a shopper.",
        version=version("outfitter"),
        lifespan=lifespan,
        redoc_url=None,
    )
    app.include_router(health_routes(follower))

    @app.exception_handler(OutfitterError)
    async def refuse(_request: Request, error: OutfitterError) -> Response:
        status, body = refusal(error)
        return Response(body, status, media_type="application/json")

    plain_schema = app.openapi

    def schema() -> dict[str, Any]:
        try:
            return with_examples(plain_schema(), follower.engine)
        except NotReadyError:
            return plain_schema()

    app.openapi = schema  # type: ignore[method-assign]
    return with_questions(app, answering)
