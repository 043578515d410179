"""The studio: a page of plain ES modules that uses nothing but the public API."""

from pathlib import Path
from typing import Final

from fastapi import APIRouter, Request, Response
from starlette.staticfiles import StaticFiles

_FOLDER: Final = Path(__file__).parent
_POLICY: Final = (
    "default-src 'none'",
    "script-src 'self'",
    "style-src 'self'",
    "connect-src 'self'",
    # A catalog's photos may be on any host.
    "img-src 'self' https: http:",
    "base-uri 'none'",
    "form-action 'none'",
    "frame-ancestors 'none'",
    "require-trusted-types-for 'script'",
)
_HEADERS: Final = {
    "content-security-policy": "; ".join(_POLICY),
    "referrer-policy": "same-origin",
    # So that a browser never mixes the modules of two releases.
    "cache-control": "no-cache",
}


def studio_routes() -> APIRouter:
    router = APIRouter(include_in_schema=False)
    page, files = (_FOLDER / "index.html").read_bytes(), StaticFiles(directory=_FOLDER / "static")

    @router.api_route("/", methods=["GET", "HEAD"])
    async def index() -> Response:
        return Response(page, headers=_HEADERS, media_type="text/html")

    @router.get("/studio/{path:path}")
    async def static(request: Request, path: str) -> Response:
        response = await files.get_response(path, request.scope)
        response.headers.update(_HEADERS)
        return response

    return router
