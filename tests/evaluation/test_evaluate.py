import json
from dataclasses import replace
from html.parser import HTMLParser

import numpy as np
import pytest
from PIL import Image
from typer.testing import CliRunner

from benchmarks import accuracy
from outfitter.errors import OutfitterError
from outfitter_app.cli import app
from outfitter_training.evaluation import Next, evaluate, prepare
from outfitter_training.run import Run
from outfitter_training.shop import read_shop
from tests.support.processes import Service, command
from tests.support.shops import ids, train_into, write_shop

RUN = Run(0, threads=1)
IDS = [f"i{number}" for number in range(300)]


def look(random):
    """Four pieces of one of twenty styles, some styles and pieces being far more popular than others."""
    style, piece = 1 / np.arange(3, 23), 1 / np.arange(1, 16)
    pieces = 15 * random.choice(20, p=style / style.sum()) + random.choice(15, 4, False, piece / piece.sum())
    return [IDS[number] for number in random.permutation(pieces)]


def styled_shop(folder, catalog=IDS):
    random = np.random.default_rng(0)
    outfits, purchases = [look(random) for _ in range(400)], {f"a/b {user}": look(random) for user in range(300)}
    return write_shop(folder, catalog, outfits, purchases)


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    return styled_shop(tmp_path_factory.mktemp("shop"))


@pytest.fixture(scope="module")
def tested_shop(tmp_path_factory):
    folder, random = styled_shop(tmp_path_factory.mktemp("tested")), np.random.default_rng(1)
    blanks = []
    for answer, *items in (look(random) for _ in range(400)):
        wrong = [name for name in random.choice(IDS, 13, replace=False) if name not in (answer, *items)][:9]
        blanks.append({"items": items, "candidates": random.permutation([answer, *wrong]).tolist(), "answer": answer})
    (folder / "test").mkdir()
    (folder / "test/blanks.jsonl").write_text("\n".join(map(json.dumps, blanks)))
    return folder


def run(*arguments):
    return CliRunner().invoke(app, ["evaluate", *map(str, arguments), "--threads", "1"], catch_exceptions=False)


def test_random_answers_give_chance_figures_when_completing(tested_shop):
    exam, random = prepare(read_shop(tested_shop)), np.random.default_rng(0)
    guessed = [replace(blank, answer=random.choice(blank.candidates)) for blank in exam.blanks * 2]
    real, chance = (
        evaluate(one, RUN, ["popular", "ib-cf"]).values["complete"] for one in (exam, replace(exam, blanks=guessed))
    )
    assert real["ib-cf"]["fitb"] > 0.7
    assert real["popular"]["fitb"] > 0.3
    assert [chance[model]["fitb"] for model in chance] == pytest.approx([0.1, 0.1], abs=0.035)
    # Among equally popular candidates, counting is worth nothing and compatibility still is.
    assert real["popular"]["fitb_matched"] == pytest.approx(0.1, abs=0.06)
    assert real["ib-cf"]["fitb_matched"] > 0.6


def test_random_answers_give_chance_figures_when_ranking(shop):
    exam, random = replace(prepare(read_shop(shop)), blanks=[]), np.random.default_rng(0)
    guessed = [Next(one.user_id, [random.choice(exam.auc_candidates(place))]) for place, one in enumerate(exam.nexts)]
    real, chance = (
        evaluate(one, RUN, ["popular"]).values["rank"]["popular"] for one in (exam, replace(exam, nexts=guessed))
    )
    assert real["auc"] > 0.65
    assert chance["auc"] == pytest.approx(0.5, abs=0.05)
    assert chance["hr@100"] == pytest.approx(100 / 297, abs=0.08)


def test_the_commands_figures_are_those_measured_over_http(tested_shop, tmp_path):
    finished = command("evaluate", tested_shop, "--models", "ib-cf", "--json", "--threads", 1)
    assert finished.returncode == 0, finished.stderr
    printed = json.loads(finished.stdout)
    assert (list(printed["complete"]), printed["rank"]) == (["ib-cf"], {})

    train_into(tmp_path, tested_shop, standard=["ib-cf"])
    picked, listed = [], []
    with Service(tmp_path) as service:
        for line in (tested_shop / "test/blanks.jsonl").read_text().splitlines():
            question = json.loads(line)
            answer = question.pop("answer")
            picked.append(ids(service.post("/outfits/complete", **question, model="ib-cf"))[0] == answer)
            listed.append(answer in ids(service.post("/outfits/complete", items=question["items"], model="ib-cf")))
    assert printed["complete"]["ib-cf"]["fitb"] == np.mean(picked)
    assert printed["complete"]["ib-cf"]["recall@10"] == np.mean(listed)


def test_the_table_has_intervals_and_no_store_is_left_behind(shop, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    rows = [line.split() for line in run(shop, "--models", "Popular, ib-cf", "--questions", 20).stdout.splitlines()]
    assert rows[0] == ["Complete", "questions", "popular", "ib-cf"]
    assert ["Rank", "questions", "popular"] in rows
    metric, count, value, interval, *_ = rows[1]
    low, high = map(float, interval.strip("()").split("-"))
    assert (metric, count) == ("fitb", "20")
    assert low < float(value) < high
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--models", "ibcf"], "no model 'ibcf'"),
        (["--models", "bpr"], "cannot evaluate bpr: .*test/next.jsonl"),
        (["--report", "no/such/folder.html"], "--report: no/such is not a folder"),
    ],
)
def test_a_mistake_is_named_before_any_training(tested_shop, options, message):
    with pytest.raises(OutfitterError, match=message):
        run(tested_shop, *options)


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.attributes, self.text = set(), [], []
        self.feed(path.read_text("utf-8"))

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.attributes += attributes

    def handle_data(self, data):
        self.text.append(data)


def test_the_report_stands_alone_and_keeps_catalog_text_as_text(tmp_path):
    title = '"><script>alert(1)</script> {{ 7 * 7 }} é'
    images = ["piece.png", "http://127.0.0.1:9/piece.png", "../outside.png"] * 100
    folder = styled_shop(
        tmp_path / "<em>shop", [{"item_id": i, "title": title, "image": p} for i, p in zip(IDS, images, strict=True)]
    )
    Image.new("RGB", (8, 8), "red").save(folder / "piece.png")
    Image.new("RGB", (8, 8), "blue").save(tmp_path / "outside.png")
    options = "--models", "popular,ib-cf", "--questions", 30, "--no-photos", "--json", "--report", tmp_path / "r.html"
    figures = json.loads(run(folder, *options).stdout)

    page = Page(tmp_path / "r.html")
    assert not page.tags & {"script", "link", "em"}
    assert title in page.text
    assert f"{figures['complete']['ib-cf']['recall@10']:.1%}" in page.text
    assert {"Cold items", "Catalog coverage", "Example answers from ib-cf", "Ranking for a shopper"} <= set(page.text)
    sources = [value for name, value in page.attributes if name in ("src", "href")]
    assert {source.partition(";")[0] for source in sources} == {"data:image/svg+xml", "data:image/webp"}
    assert len({source for source in sources if "image/webp" in source[:20]}) == 1


def test_the_benchmark_gives_the_same_figures_over_http_and_runs_the_peers(shop, tmp_path, capsys):
    def measured(*options):
        common = [shop, "--models", "popular,ib-cf", "--questions", 40, "--threads", 1, "--json", tmp_path / "out.json"]
        accuracy.main([*map(str, common), *options])
        return json.loads((tmp_path / "out.json").read_text())[shop.name]["figures"]

    direct = measured()
    table = capsys.readouterr().out
    assert f"| ib-cf | {direct['complete']['ib-cf']['fitb'][0]['value']:.3f} ± " in table
    for job, metric in (("complete", "recall@10"), ("rank", "hr@10")):
        for peer in accuracy.PEERS:
            assert direct[job].pop(peer)[metric][0]["value"] > direct[job]["popular"][metric][0]["value"] + 0.2
    assert measured("--http", "--no-peers") == direct
