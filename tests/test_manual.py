"""The docs against the product: their links, commands and options, and the README's way from an export to an answer."""

import re
import shlex
import shutil
from pathlib import Path

import pytest
from typer.main import get_command

from outfitter_app.cli import app
from tests.support.processes import Service, command

ROOT = Path(__file__).parents[1]
PAGES = [*ROOT.glob("*.md"), *sorted(ROOT.glob("docs/*.md"))]


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / path if path else page
        assert target.exists()
        assert not anchor or anchor in anchors(target)


def test_the_readme_links_to_every_page():
    assert [page.name for page in ROOT.glob("docs/*.md") if page.name not in (ROOT / "README.md").read_text()] == []


def test_commands_and_their_options_exist():
    lines = [
        line
        for page in PAGES
        for line in re.findall(r"(?:^|`)outfitter ([a-z][^`#\n]*)", page.read_text(), re.MULTILINE)
    ]
    assert len(lines) > 30
    for line in lines:
        called = get_command(app)
        for word in line.split()[:2]:
            if hasattr(called, "commands"):
                called = called.commands[word.partition("\\|")[0]]
        options = {name for option in called.params for name in (*option.opts, *option.secondary_opts)}
        assert set(re.findall(r"--[a-z-]+", line)) <= options, line


def test_the_readme_leads_from_an_export_to_an_answer(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("products_export.csv", "orders_export.csv"):
        shutil.copy(ROOT / "tests/importers" / name, name)
    *steps, last = re.findall(r"^outfitter (.*)", (ROOT / "README.md").read_text(), re.MULTILINE)
    for step in steps:
        words = shlex.split(step, comments=True)
        # The export's photos are at addresses on the web.
        done = command(*words, *["--no-photos"] * (words[0] == "train"))
        assert done.returncode == 0, done.stderr
    assert last == "serve"
    with Service(tmp_path / "artifacts") as service:
        (piece,) = service.post("/users/visitor/rank", k=1)["items"]
        answer = service.post("/outfits/complete", items=[piece["item_id"]])
    assert answer["model"] == "blend"
    assert answer["items"]
