import os
from typing import Annotated

import typer

from outfitter.errors import StoreError
from outfitter_app.commands.options import DEFAULT_STORE, HostOption, PortOption, StoreOption


def serve(
    store: StoreOption = DEFAULT_STORE,
    host: HostOption = "127.0.0.1",
    port: PortOption = 8000,
    workers: Annotated[int, typer.Option(min=1, help="Processes. They share one copy of the models.")] = 1,
) -> None:
    """Serve the current version over HTTP, and follow the store."""
    # A request is too short to share between cores: more cores want more workers.
    for library in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "POLARS_MAX_THREADS"):
        os.environ.setdefault(library, "1")
    import uvicorn

    from outfitter.store import Store
    from outfitter_app.service.settings import Settings

    if not Store(store).folder.is_dir():
        raise StoreError(f"--store: there is no store at {store}. Run `outfitter train SHOP`, or `outfitter demo`")
    # Workers are spawned afresh and read their settings from the environment.
    os.environ["OUTFITTER_STORE"] = store
    Settings.from_environment()
    logging = dict(uvicorn.config.LOGGING_CONFIG)
    logging["loggers"] = logging["loggers"] | {"outfitter": {"handlers": ["default"], "level": "INFO"}}
    uvicorn.run(
        "outfitter_app.service.application:build",
        factory=True,
        host=host,
        port=port,
        workers=workers,
        log_config=logging,
        access_log=False,
        proxy_headers=False,
        server_header=False,
    )
