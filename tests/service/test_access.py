import pytest

from tests.support.live import LiveShop
from tests.support.processes import Service, command
from tests.support.shops import ids

FULL, READ = {"authorization": "Bearer full-secret"}, {"authorization": "Bearer read-secret"}
SHOP_SITE = "https://shop.example"


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    shop = LiveShop(tmp_path_factory.mktemp("keyed"))
    shop.train(changes={"shirt-red": {"fabric": "linen"}})
    keys = {"api_key": "full-secret\n", "read_key": "read-secret"}
    with Service(shop.store.folder, **keys, read_columns="Fabric", cors_origins=SHOP_SITE) as shop.service:
        yield shop


@pytest.fixture
def http(shop):
    return shop.service.http


def test_every_route_but_the_probes_needs_a_key_and_the_read_key_only_reaches_the_storefronts(http):
    def opened_by(headers):
        paths = http.get("/openapi.json").json()["paths"]
        return {
            f"{method} {path}"
            for path, methods in paths.items()
            for method in methods
            if http.request(method, path.format(id="x", name="x"), headers=headers).status_code != 401
        }

    probes = {"get /health/live", "get /health/ready"}
    assert opened_by({}) == opened_by({"authorization": "Bearer full-secre"}) == probes
    assert opened_by(READ) - probes == {
        *("post /outfits/complete", "post /outfits/looks", "post /users/{id}/rank", "post /items/{id}/similar"),
        "post /events",
        *("get /catalog", "get /items", "get /items/{id}", "get /items/{id}/image"),
    }
    assert {"patch /items", "get /users/{id}", "get /metrics"} <= opened_by(FULL)


def test_the_schema_names_items_only_to_a_key(http):
    assert "shirt-red" not in http.get("/openapi.json").text
    assert "shirt-red" in http.get("/openapi.json", headers=READ).text
    assert http.get("/docs").status_code == 200


def test_the_read_key_learns_nothing_of_a_stored_shopper(http):
    def ask(user, headers, **fields):
        return http.post(f"/users/{user}/rank", json=fields, headers=headers)

    assert "shirt-red" not in ids(ask("ann", FULL).json())
    first = ask("ann", READ)
    assert (first.headers["x-cache"], first.content) == ("miss", ask("nobody", READ).content)
    http.post("/events", json=[{"user_id": "ann", "item_id": "boot-red"}], headers=FULL)
    assert ask("ann", READ).headers["x-cache"] == "hit"
    assert "shirt-red" not in ids(ask("ann", READ, history=["shirt-red"]).json())
    for_ann, for_nobody = (
        http.post("/outfits/complete", json={"items": ["boot-red"], "user_id": user}, headers=READ)
        for user in ("ann", "x")
    )
    assert for_ann.content == for_nobody.content


@pytest.mark.parametrize(
    "naming",
    [
        lambda column: {"fields": [column]},
        lambda column: {"filter": {column: 11}},
        lambda column: {"filter": {f" {column.upper()}": {"not": 11}}, "candidates": ["shirt-red"]},
        lambda column: {"boost": [{"filter": {column: 11}, "weight": 2}]},
        lambda column: {"max_per": {column: 1}},
    ],
)
def test_to_the_read_key_an_unlisted_column_does_not_exist(http, naming):
    def ask(column, headers):
        return http.post("/users/x/rank", json=naming(column), headers=headers)

    assert ask("cost", FULL).status_code == ask("fabric", READ).status_code == 200
    hidden, missing = ask("cost", READ), ask("nope", READ)
    assert hidden.status_code == 422
    assert hidden.text.lower().replace("cost", "nope") == missing.text.lower()


@pytest.mark.parametrize("path", ["/catalog", "/items", "/items/shirt-red"])
def test_browsing_with_the_read_key_shows_listed_columns_alone(http, path):
    assert "cost" in http.get(path, headers=FULL).text
    assert "cost" not in http.get(path, headers=READ).text
    assert "linen" in http.get(path, headers=READ).text
    assert http.get("/items", params={"filter": '{"cost": 11}'}, headers=READ).status_code == 422


def test_the_image_token_opens_thumbnails_alone(http):
    token = {"token": http.get("/catalog", headers=READ).json()["image_token"]}
    http.patch("/items", json=[{"item_id": "odd/image", "title": "Hat"}], headers=FULL)
    assert http.get("/items/shirt-red/image", params=token).status_code == 404
    assert http.get("/items/shirt-red/image", params={"token": "é"}).status_code == 401
    assert http.get("/items/shirt-red", params=token).status_code == 401
    assert http.get("/items/odd%2Fimage", params=token).status_code == 401
    assert http.get("/items/odd%2Fimage", headers=READ).json()["title"] == "Hat"


def test_cors_is_open_to_the_named_origins(http):
    def preflight(origin):
        asks = {
            "origin": origin,
            "access-control-request-method": "POST",
            "access-control-request-headers": "authorization,content-type",
        }
        return http.options("/outfits/complete", headers=asks).headers.get("access-control-allow-origin")

    assert (preflight(SHOP_SITE), preflight("https://other.example")) == (SHOP_SITE, None)
    answer = http.post("/users/x/rank", headers=READ | {"origin": SHOP_SITE, "host": "recommend.shop.example"})
    assert (answer.status_code, answer.headers["access-control-allow-origin"]) == (200, SHOP_SITE)


def test_no_key_is_logged(shop):
    assert '"status":401' in shop.service.log
    assert "secret" not in shop.service.log


@pytest.mark.parametrize(
    ("host", "settings", "message"),
    [
        ("0.0.0.0", {}, "set OUTFITTER_API_KEY"),
        ("127.0.0.1", {"read_key": "r"}, "OUTFITTER_READ_KEY limits nothing"),
        ("127.0.0.1", {"cors_origins": "*"}, "every site"),
        ("127.0.0.1", {"api_key": "two secret words"}, "OUTFITTER_API_KEY: a key is made of"),
    ],
)
def test_an_unsafe_start_is_refused(tmp_path, host, settings, message):
    # There is no store either, so nothing would listen even if the guard failed.
    refused = command("serve", "--store", tmp_path / "none", "--host", host, **settings)
    assert (refused.returncode, message in refused.stderr) == (1, True), refused.stderr
    assert "secret" not in refused.stderr
