"""Probes for an orchestrator."""

from fastapi import APIRouter

from outfitter_app.service.follower import Follower


def health_routes(follower: Follower) -> APIRouter:
    router = APIRouter(prefix="/health", tags=["Operate"])

    @router.get("/live")
    async def live() -> dict[str, str]:
        """The process is running."""
        return {"status": "live"}

    @router.get("/ready", responses={503: {"description": "No version is loaded yet, and `detail` says why"}})
    async def ready() -> dict[str, str]:
        """A version is loaded and warm."""
        return {"status": "ready", "version": follower.engine.trained.name}

    return router
