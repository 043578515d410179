"""Placements, events and webhooks over HTTP, and the element and the studio's views in Chromium."""

import base64
import hmac
import json

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.studio.conftest import Tab, browser  # noqa: F401
from tests.support.processes import command, eventually
from tests.support.shops import ids

READ = {"authorization": "Bearer read"}
MARKUP = "<img src=x onerror=alert(1)>"


def test_a_changed_placement_spoils_cached_answers(shop):
    def ask():
        return shop.http.post("/outfits/complete", json={"items": ["shirt-red"], "placement": "cart"})

    assert shop.http.put("/placements/cart", json={"k": 2}).json() == {"name": "cart", "unknown": []}
    assert [ask().headers["x-cache"] for _ in range(2)] == ["miss", "hit"]
    fields = {"k": 1, "pin": ["boot-black"], "filter": {"color": {"not": "red"}}}
    shop.http.put("/placements/cart", json=fields)
    assert ids(ask().json()) == ["boot-black"]
    assert shop.http.put("/placements/cart", json={"model": "nope"}).status_code == 422
    assert shop.http.put("/placements/a b", json={}).status_code == 422
    assert shop.http.get("/placements/cart").json() == shop.http.get("/placements").json()["cart"] == fields
    assert shop.http.delete("/placements/cart").json() == {"deleted": 1}
    assert (ask().status_code, shop.http.get("/placements/cart").status_code) == (422, 404)


def test_the_read_key_may_name_a_placement_whose_columns_it_cannot_see(shop):
    def ask(user="ann", **own):
        return shop.http.post(f"/users/{user}/rank", json={"placement": "margin", "explain": True} | own, headers=READ)

    shop.http.put("/placements/margin", json={"filter": {"cost": {"max": 11}}, "fields": ["title", "cost"]})
    assert set(ids(ask().json())) == {"shirt-red", "jeans-red", "boot-red"}
    assert ask().content == ask("nobody").content
    assert "title" in ask().text
    assert "cost" not in ask().text + ask(fields=["nope"]).text
    owns = [{"fields": ["cost"]}, {"max_per": {"cost": 1}}, {"boost": [{"filter": {"cost": 11}, "weight": 2}]}]
    assert {ask(**own).status_code for own in [*owns, {"filter": {"cost": 11}}]} == {422}


def test_the_read_key_sends_impressions_and_clicks_alone(shop):
    def send(*rows, headers=READ):
        return shop.http.post(
            "/events", json=[{"user_id": "bob", "item_id": "boot-red"} | it for it in rows], headers=headers
        )

    shop.http.post("/users/bob/rank")
    click = {"event": "click"}
    for row in ({}, {"event": "view"}, click | {"value": 5}, click | {"timestamp": 1e9}, click | {"visitor_id": "v"}):
        assert send(click, row).status_code == 401
    assert send(click | {"placement": "nope"}).status_code == send(*[click] * 101).status_code == 422
    assert send(click | {"event_id": "order-1"}, {"event": "impression"}).json()["accepted"] == 2
    assert shop.http.post("/users/bob/rank").headers["x-cache"] == "hit"
    assert send({"event_id": "order-1"}, headers={}).json()["accepted"] == 1


def test_a_webhook_needs_its_signature_and_no_key(shop):
    order = {"id": 1, "name": "#1", "email": "eve@example.com", "line_items": [{"id": 2, "sku": "red-38"}]}

    def send(secret, payload=order, **headers):
        body = json.dumps(payload).encode()
        signature = base64.b64encode(hmac.digest(secret, body, "sha256")) if secret else b""
        headers = {
            "authorization": "",
            "x-shopify-topic": "orders/create",
            "x-shopify-hmac-sha256": signature,
        } | headers
        response = shop.http.post("/webhooks/shopify", content=body, headers=headers)
        assert "eve@" not in response.text
        return response.json().get("applied", response.status_code)

    assert send(b"guess") == send(None) == send(None, authorization="Bearer full") == 401
    assert send(b"signing", **{"x-shopify-test": "true"}) is False
    assert send(b"signing", order | {"line_items": order["email"]}) == 422
    assert [send(b"signing", **{"x-shopify-triggered-at": "2026-03-01T10:00:27.877041743Z"}) for _ in "12"] == [
        True,
        False,
    ]
    eventually(lambda: shop.service.log.count("/webhooks/shopify") == 7)
    assert "eve@" not in shop.service.log


@pytest.fixture
def tab(browser, shop):  # noqa: F811
    with browser.new_context(locale="en-US") as context:
        yield Tab(context.new_page(), shop.service.url)


def test_the_element_shows_on_another_origin_and_its_click_reaches_the_report(shop, site, tab):
    (site.folder / "photo.svg").write_text('<svg xmlns="http://www.w3.org/2000/svg" width="30" height="40"/>')
    (site.folder / "boot.html").write_text("<h1>The boot</h1>")
    (site.folder / "index.html").write_text(
        f"""<!doctype html><link rel="icon" href="photo.svg"><style>.outfitter-items {{ gap: 7px }}</style>
        <script src="{shop.service.url}/outfitter.js" data-key="read" async></script>
        <outfitter-look item="shirt-red" placement="product" currency="EUR"><h2>Goes with</h2></outfitter-look>"""
    )
    rows = [
        {"item_id": "boot-green", "url": "/boot.html", "image": f"{site.url}/photo.svg"},
        {"item_id": "jeans-green", "url": " JavaScript:alert(1)", "title": MARKUP},
    ]
    shop.http.patch("/items", json=rows)
    shop.http.put("/placements/product", json={"k": 3, "pin": ["boot-green", "jeans-green"], "holdout": {"share": 0.5}})

    def arms():
        trials = [it for it in shop.http.get("/report").json() if it["placement"] == "product"]
        return [(arm["visitors"], arm["clicks"]) for trial in trials for arm in trial["arms"].values()]

    page, links = tab.page, tab.page.locator("outfitter-look a")
    page.goto(site.url)
    expect(links).to_have_count(3)
    expect(links.first).to_have_text("Green boot€40.00")
    expect(links.first.locator("img")).to_have_js_property("naturalWidth", 30)
    expect(page.locator(".outfitter-items")).to_have_css("gap", "7px")
    assert (links.nth(1).get_attribute("href"), links.nth(1).locator("span").first.inner_text()) == (None, MARKUP)
    eventually(lambda: page.title() is not None and arms() == [(1, 0)])
    page.reload()
    links.first.click()
    expect(page.locator("h1")).to_have_text("The boot")
    eventually(lambda: page.title() is not None and arms() == [(1, 1)], 30)
    printed = command("report", store=shop.store.folder).stdout
    assert "product, 50.0% held out on popular" in printed
    assert "100.0%" in printed
    assert tab.errors == []

    page.route("**/outfits/complete", lambda route: route.abort())
    with page.expect_console_message(lambda message: message.text.startswith("outfitter-look")):
        page.goto(site.url)
    expect(page.locator("h2")).to_be_hidden()


def test_the_studio_steers_a_placement_and_shows_its_report(shop, tab):
    page = tab.page
    page.add_init_script("sessionStorage.setItem('outfitter-key', 'full')")

    def saved(**fields):
        eventually(lambda: page.title() and shop.http.get("/placements/home").json() == fields, 30)
        tab.settle()

    def check():
        page.set_viewport_size({"width": 360, "height": 700})
        assert page.evaluate("document.documentElement.scrollWidth") <= 360
        assert [fault["id"] for fault in Axe().run(page).response["violations"]] == []

    tab.open("placements", around="shirt-blue")
    page.get_by_label("New", exact=True).fill("home")
    page.get_by_role("button", name="Create").click()
    page.wait_for_url("**placement=home")
    saved(k=4)
    first = tab.ids("Preview")[0]
    tab.part("Preview").get_by_role("button", name="Ban ").first.click()
    expect(tab.part("Pins and bans").locator(f"[data-item={first}]")).to_be_visible()
    page.get_by_label("A click in the catalog").select_option("pin")
    tab.part("Catalog").locator("[data-item=shirt-black] .choose").click()
    expect(tab.part("Preview").locator("[data-item]").first).to_have_attribute("data-item", "shirt-black")
    page.get_by_label("Held out, %").fill("10")
    page.keyboard.press("Enter")
    expect(page.get_by_label("They get")).to_be_visible()
    page.get_by_role("combobox", name="Rule", exact=True).select_option("category")
    page.get_by_label("Value of the rule").select_option("Jeans")
    page.get_by_role("button", name="Never").click()
    expect(page.get_by_role("button", name="Remove the rule Category: not Jeans")).to_be_visible()
    marks = {"shirt-blue": {"pin": ["shirt-black"], "exclude": [first]}}
    saved(k=4, for_items=marks, holdout={"share": 0.1}, filter={"category": {"not": ["Jeans"]}})
    assert not [item for item in tab.ids("Preview") if item == first or item.startswith("jeans")]
    check()

    shop.http.post("/events", json=[{"user_id": "v", "item_id": first, "event": "click", "placement": "home"}])
    tab.open("report")
    expect(page.locator(".trial", has_text="home")).to_contain_text("Too early to tell")
    check()
    assert tab.errors == []
