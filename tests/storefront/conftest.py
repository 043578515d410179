import functools
import threading
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

from tests.support.live import LiveShop
from tests.support.processes import Service


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """The shop's own site: a folder served on another origin."""
    folder = tmp_path_factory.mktemp("site")
    with ThreadingHTTPServer(("127.0.0.1", 0), functools.partial(SimpleHTTPRequestHandler, directory=folder)) as server:
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        server.folder, server.url = folder, f"http://127.0.0.1:{server.server_port}"
        yield server
        server.shutdown()


@pytest.fixture(scope="module")
def shop(tmp_path_factory, site):
    shop = LiveShop(tmp_path_factory.mktemp("storefront"))
    shop.train()
    secrets = {"api_key": "full", "read_key": "read", "shopify_secret": "signing", "user_key": "hashing"}
    with Service(shop.store.folder, **secrets, cors_origins=site.url) as shop.service:
        shop.http = shop.service.http
        shop.http.headers["authorization"] = "Bearer full"
        yield shop
