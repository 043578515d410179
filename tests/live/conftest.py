import pytest

from tests.support.live import LiveShop
from tests.support.processes import RedisServer


@pytest.fixture(scope="module")
def shared_redis(tmp_path_factory):
    with RedisServer(tmp_path_factory.mktemp("redis")) as running:
        yield running


@pytest.fixture
def shop(tmp_path):
    shop = LiveShop(tmp_path)
    shop.first = shop.train()
    return shop


@pytest.fixture(params=["sqlite", "redis"])
def either(request, tmp_path):
    """The trained shop, once with each kind of log."""
    shop = LiveShop(tmp_path, request.getfixturevalue("shared_redis").url if request.param == "redis" else "")
    shop.first = shop.train()
    return shop
