"""Small files in each publisher's layout."""

import gzip
import json
import struct
from pathlib import Path

import polars as pl
import pytest

from outfitter.errors import ShopError


def write(name, content):
    path = Path("data") / name
    path.parent.mkdir(parents=True, exist_ok=True)
    if path.suffix == ".parquet":
        pl.DataFrame(content).write_parquet(path)
    elif path.suffix == ".gz":
        path.write_bytes(gzip.compress("\n".join(content).encode()))
    else:
        path.write_text(content if isinstance(content, str) else json.dumps(content))


def questions():
    lines = [json.loads(line) for line in Path("shop/test/blanks.jsonl").read_text().splitlines()]
    return [(line["items"], sorted(line["candidates"]), line["answer"]) for line in lines]


def test_hm(run_import):
    write("articles.csv", "article_id,product_code,prod_name\n0108775015,0108775,Strap top\n110065001,110065,Bra\n")
    write(
        "transactions_train.csv",
        "t_dat,customer_id,article_id,price\n2020-09-01,00a,0110065001,0.05\n2020-09-22,00b,0108775015,0.03\n",
    )
    write("images/010/0108775015.jpg", "photo")
    shop, said = run_import("hm", "data")
    assert shop.catalog.select("item_id", "product_id", "title", "image").rows() == [
        ("0108775015", "0108775", "Strap top", "images/010/0108775015.jpg"),
        ("0110065001", "0110065", "Bra", None),
    ]
    photo = Path("shop/images/010/0108775015.jpg")
    assert photo.read_text() == "photo"
    assert not photo.is_symlink()
    assert "1 left out: photos that were not found" in said
    assert shop.interactions.select("user_id", "item").rows() == [("00a", 1), ("00b", 0)]
    week, _ = run_import("hm", "data", "--days", "7", out="week")
    assert (week.catalog.height, week.interactions["user_id"].to_list()) == (1, ["00b"])


@pytest.mark.parametrize(
    ("products", "outfits", "key", "colour"),
    [
        ("products", "manual_outfits", "outfit_id", "product_main_colour"),
        ("product_attributes", "outfits", "outfits_id", "product_main_color"),
    ],
)
def test_farfetch(run_import, products, outfits, key, colour):
    neckline = json.dumps([{"attribute_name": "Neckline", "attribute_values": ["V-Neck"]}])
    columns = {
        "product_id": [1, 2, 3],
        colour: ["BLACK", "N/D", None],
        "product_materials": [["Silk"], None, []],
        "product_attributes": [neckline, None, "N/D"],
        "product_image_path": ["12/1.jpg", "../private.txt", None],
    }
    write(f"{products}.parquet", columns)
    write(f"{outfits}.parquet", {key: [10, 11], "products": [[1, 2], [3, 1]]})
    write("test.parquet", {key: [5], "incomplete_outfit": [[1]], "candidates": [[3, 2]]})
    write("test_gt.parquet", {key: [5], "missing_product": [3]})
    write("images/12/1.jpg", "photo")
    write("private.txt", "private")
    shop, _ = run_import("farfetch", "data")
    assert shop.catalog.select("item_id", "color", "materials", "tags", "image").rows()[:2] == [
        ("1", "BLACK", ["Silk"], ["Neckline: V-Neck"], "images/12/1.jpg"),
        ("2", None, None, None, None),
    ]
    assert shop.outfits.select("outfit_id", "item_id").rows() == [("10", "1"), ("10", "2")]
    assert questions() == [(["1"], ["2", "3"], "3")]


def write_polyvore(names, piece):
    sets = [{"100": [7, 8]}, {"200": [8, 9]}, {"300": [7, 5], "400": [6]}]
    for name, outfits in zip(names, sets, strict=True):
        write(name, [{"set_id": s, "items": [piece(*p) for p in enumerate(ids, 1)]} for s, ids in outfits.items()])


def test_maryland_polyvore(run_import):
    def piece(index, item):
        image = f"http://img.example/cgi/img-thing?.out=jpg&size=m&tid={item}"
        return {"index": index, "name": f"piece {item}", "price": -1, "image": image, "categoryid": 4}

    write_polyvore([f"{part}_no_dup.json" for part in ("train", "valid", "test")], piece)
    write("category_id.txt", "4 Day Dresses\n")
    write("images/100/1.jpg", "photo")
    write("fill_in_blank_test.json", [{"question": ["300_1"], "answers": ["300_2", "400_1"], "blank_position": 2}])
    shop, _ = run_import("polyvore", "data")
    assert shop.catalog.drop("in_stock").row(0) == ("7", "piece 7", "Day Dresses", "images/100/1.jpg")
    assert shop.outfits["item_id"].to_list() == ["7", "8", "8", "9"]
    assert questions() == [(["7"], ["5", "6"], "5")]


def test_polyvore_outfits(run_import):
    names = [f"disjoint/{part}.json" for part in ("train", "valid", "test")]
    write_polyvore(names, lambda index, item: {"item_id": str(item), "index": index})
    about = {"title": "", "url_name": "silk top", "semantic_category": "tops"}
    write("polyvore_item_metadata.json", dict.fromkeys("456789", about))
    write("disjoint/fill_in_blank_test.json", [{"question": ["300_1"], "answers": ["400_1", "300_2"]}])
    shop, _ = run_import("polyvore", "data", "--split", "disjoint")
    assert shop.catalog.select("item_id", "title", "category").rows() == [(i, "silk top", "tops") for i in "78956"]
    assert questions() == [(["7"], ["5", "6"], "5")]

    write("disjoint/valid.json", [{"set_id": "1"}])
    with pytest.raises(ShopError, match=r"valid\.json is not laid out .* 'items' is missing"):
        run_import("polyvore", "data", "--split", "disjoint", out="other")


def write_amazon(bought):
    def product(asin, *path, **more):
        return repr({"asin": asin, "categories": [["Clothing, Shoes & Jewelry", *path]], **more})

    related = {"also_bought": ["SHOE000001", "ELSEWHERE0"], "also_viewed": ["DRESS00000"]}
    products = [product("SHOE000000", "Men", "Shoes", "Boots", title="Men&#39;s boot", price=9.5, related=related)]
    products += [product(f"SHOE00000{n}", "Men", "Shoes") for n in range(1, 6)]
    products += [product("DRESS00000", "Women", "Clothing", "Dresses"), product("WATCH00000", "Men", "Watches")]
    write("meta_Clothing.json.gz", products)
    reviews = [{"reviewerID": user, "asin": asin, "unixReviewTime": 1252800000} for user, asin in bought]
    write("reviews_Clothing_5.json.gz", map(json.dumps, reviews))


def test_amazon(run_import):
    write_amazon([("A", asin) for asin in ("SHOE000000", "SHOE000001", "DRESS00000", "WATCH00000")])
    features = [asin + struct.pack("<4096f", *[n] * 4096) for n, asin in enumerate([b"ELSEWHERE0", b"SHOE000001"])]
    Path("data/image_features_Clothing.b").write_bytes(b"".join(features))
    shop, _ = run_import("amazon", "data")
    first = shop.catalog.select("item_id", "title", "category", "gender", "price").row(0)
    assert first == ("SHOE000000", "Men's boot", "Boots", "male", 9.5)
    assert shop.links.select("related_id", "kind").rows() == [
        ("SHOE000001", "also_bought"),
        ("DRESS00000", "also_viewed"),
    ]
    assert shop.vectors[:, -1].tolist() == [0, 1, 0, 0]
    assert shop.interactions["timestamp"][0].isoformat() == "2009-09-13T00:00:00+00:00"
    men, _ = run_import("amazon", "data", "--only", "men", out="men")
    shoes, _ = run_import("amazon", "data", "--only", "men", "--shoes", out="shoes")
    assert men.catalog["item_id"].to_list() == ["SHOE000000", "SHOE000001", "WATCH00000"]
    assert shoes.catalog["item_id"].to_list() == ["SHOE000000", "SHOE000001"]


def test_the_papers_limits(run_import):
    crowd = [(f"fan{n}", "SHOE000000") for n in range(99)]
    write_amazon(
        [*crowd, *(("six", f"SHOE00000{n}") for n in range(6)), *(("five", f"SHOE00000{n}") for n in range(5))]
    )
    shop, _ = run_import("amazon", "data", "--paper-limits")
    assert shop.interactions.select("user_id", "item_id").rows() == [("six", f"SHOE00000{n}") for n in range(1, 6)]


def test_amazons_lines_are_never_run(run_import):
    write_amazon([("A", "SHOE000000")])
    write("meta_Clothing.json.gz", ["{'asin': 'SHOE000000', 'title': open('ran', 'w')}"])
    with pytest.raises(ShopError, match=r"meta_Clothing\.json\.gz, line 1"):
        run_import("amazon", "data")
    assert [path.name for path in Path().iterdir()] == ["data"]


@pytest.mark.parametrize("name", ["amazon", "farfetch", "hm", "polyvore"])
def test_a_folder_of_something_else_is_refused(run_import, name):
    write("notes.txt", "")
    with pytest.raises(ShopError, match="data has no "):
        run_import(name, "data")
