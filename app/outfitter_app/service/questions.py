"""The routes that ask for recommendations.

FastAPI matches and documents them and pydantic validates them, but each is served as plain ASGI: FastAPI's own
handler would cost more than most answers do.
"""

from typing import Annotated, Any, Final

from fastapi import FastAPI, Path
from fastapi.routing import APIRoute
from starlette.requests import ClientDisconnect
from starlette.types import ASGIApp, Receive, Scope, Send

from outfitter.answers import Answer, LooksAnswer
from outfitter.columns import MAX_ID_LENGTH
from outfitter.errors import OutfitterError, RequestError
from outfitter.requests import CompleteRequest, LooksRequest, Question, RankRequest, SimilarRequest
from outfitter_app.service.answering import Answering, Asker
from outfitter_app.service.wire import read_body, refusal, send_json

PathId = Annotated[str, Path(max_length=MAX_ID_LENGTH, description="Percent-encoded. It may hold a slash.")]
_CACHE_HEADERS: Final = {True: [(b"x-cache", b"hit")], False: [(b"x-cache", b"miss")]}


def complete(body: CompleteRequest) -> Question:
    """What goes with `items`."""
    return Question(body, body.user_id)


def rank(id: PathId, body: RankRequest = RankRequest()) -> Question:  # noqa: B008
    """What this shopper will want. An unknown shopper is ranked from `history`, or gets best-sellers."""
    return Question(body, id)


def similar(id: PathId, body: SimilarRequest = SimilarRequest()) -> Question:  # noqa: B008
    """What could take this piece's place. 404 if the item is unknown."""
    return Question(body, body.user_id, id)


def looks(body: LooksRequest) -> Question:
    """Whole, distinct outfits around `items`."""
    return Question(body, body.user_id)


_ROUTES: Final[list[tuple[str, str, Asker, Any]]] = [
    ("/outfits/complete", "Complete an outfit", Asker(CompleteRequest, complete), Answer),
    ("/users/{id:path}/rank", "Rank items for a shopper", Asker(RankRequest, rank), Answer),
    ("/items/{id:path}/similar", "Swap a piece", Asker(SimilarRequest, similar), Answer),
    ("/outfits/looks", "Build whole looks", Asker(LooksRequest, looks), LooksAnswer),
]


class QuestionRoute(APIRoute):
    def __init__(self, answering: Answering, path: str, summary: str, asker: Asker, answer: type) -> None:
        super().__init__(
            path,
            asker.endpoint,
            methods=["POST"],
            summary=summary,
            operation_id=asker.endpoint.__name__,
            tags=["Recommend"],
            response_model=answer,
            responses={
                200: {"headers": {"X-Cache": {"schema": {"type": "string", "enum": ["hit", "miss"]}}}},
                413: {"description": "The body is too large"},
                503: {"description": "No version is loaded yet"},
            },
        )
        self._answering = answering
        self._asker = asker
        self.app = self._routed

    async def _routed(self, scope: Scope, receive: Receive, send: Send) -> None:
        await self.serve(scope, receive, send, scope["path_params"])

    async def serve(self, scope: Scope, receive: Receive, send: Send, path_fields: dict[str, str]) -> None:
        try:
            if len(path_fields.get("id", "")) > MAX_ID_LENGTH:
                raise RequestError("id", f"An id has at most {MAX_ID_LENGTH} characters")
            body = await read_body(scope, receive)
            answer, cached = await self._answering.answer(self._asker, scope["path"], path_fields, body)
        except OutfitterError as error:
            await send_json(send, *refusal(error))
        except ClientDisconnect:
            pass
        else:
            await send_json(send, 200, answer, _CACHE_HEADERS[cached])


def with_questions(app: FastAPI, answering: Answering) -> ASGIApp:
    """Adds the routes to `app`, and returns it behind a shortcut that takes them past its middleware."""
    routes = [QuestionRoute(answering, *route) for route in _ROUTES]
    app.router.routes += routes

    async def shortcut(scope: Scope, receive: Receive, send: Send) -> None:
        if scope.get("method") == "POST":
            for route in routes:
                if matched := route.path_regex.match(scope["path"]):
                    scope["route"] = route
                    return await route.serve(scope, receive, send, matched.groupdict())
        return await app(scope, receive, send)

    return shortcut
