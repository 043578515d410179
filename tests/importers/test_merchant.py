from pathlib import Path

import pytest

from outfitter.errors import ShopError

TABLE = """id\titem group id\ttitle\tcolor\tsize\tavailability\tprice\tsale price\tproduct type\timage link
1\tJ\t32" Jeans\tBlue\tS\tout of stock\t50.00 EUR\t\tMen > Jeans, Sale > Denim\thttps://cdn.example/1.jpg
2\tJ\t32" Jeans\tBlue\tM\tin_stock\t50.00 EUR\t40.00 EUR\tMen > Jeans, Sale > Denim\t
3\tJ\t32" Jeans\tBlack\tM\tout_of_stock\t50.00 EUR\t\tMen > Jeans, Sale > Denim\t
04\t\tCap\t\t\tbackorder\t9.50 EUR\t\tWomen > Hats, Caps\t
"""


def as_xml(opening, item, closing):
    header, *rows = (line.split("\t") for line in TABLE.splitlines())
    names = [name if name == "title" else f"g:{name.replace(' ', '_')}" for name in header]
    shipping = "<g:shipping><g:price>4.95 EUR</g:price></g:shipping>"
    fields = ["".join(f"<{n}>\n{value}</{n}>" for n, value in zip(names, row, strict=True)) for row in rows]
    body = "".join(f"<{item}>{shipping}{each}</{item}>" for each in fields)
    return opening.replace(">", ' xmlns:g="http://base.google.com/ns/1.0">', 1) + f"<title>Shop</title>{body}{closing}"


FEEDS = {
    "feed.txt": TABLE,
    "rss.xml": as_xml("<rss><channel>", "item", "</channel></rss>"),
    "atom.XML": as_xml('<feed xmlns="http://www.w3.org/2005/Atom">', "entry", "</feed>"),
}


@pytest.mark.parametrize("name", FEEDS)
def test_variants_become_colourways(run_import, name):
    Path(name).write_text(FEEDS[name])
    shop, _ = run_import("merchant", "--products", name)
    assert shop.catalog.select("item_id", "product_id", "title", "category", "price", "in_stock", "image").rows() == [
        ("J:blue", "J", '32" Jeans', "Jeans", 40, True, "https://cdn.example/1.jpg"),
        ("J:black", "J", '32" Jeans', "Jeans", 50, False, None),
        ("04", None, "Cap", "Hats, Caps", 9.5, True, None),
    ]
    assert shop.catalog["tags"][0].to_list() == ["Men", "Jeans", "Sale", "Denim"]
    assert shop.variants.select("sku", "size", "in_stock").rows()[:2] == [("1", "S", False), ("2", "M", True)]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("feed.xml", FEEDS["rss.xml"][:-30], "not well-formed XML"),
        ("feed.xml", "<html><body>Sign in</body></html>", "has no products"),
        ("feed.xml", '<!DOCTYPE r [<!ENTITY e SYSTEM "own.txt">]><r><item><id>&e;</id></item></r>', "undefined entity"),
        ("feed.tsv", TABLE.replace("\n3\t", "\n2\t"), "row 4: id '2' is also an earlier product's"),
        ("feed.tsv", TABLE.replace("backorder", "ask"), "row 5: availability 'ask'"),
    ],
)
def test_a_wrong_feed_is_refused(run_import, name, content, message):
    Path("own.txt").write_text("private")
    Path(name).write_text(content)
    with pytest.raises(ShopError, match=message):
        run_import("merchant", "--products", name)
    assert not Path("shop").exists()
