import pytest
from typer.testing import CliRunner

from outfitter_app.cli import app
from outfitter_training.shop import read_shop


@pytest.fixture
def run_import(tmp_path, monkeypatch):
    """Runs `outfitter import` in a fresh folder, into `shop`, and gives the shop as read back and what was printed."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("OUTFITTER_USER_KEY", raising=False)

    def run(*arguments, out="shop"):
        result = CliRunner().invoke(app, ["import", *arguments, "--out", out], catch_exceptions=False)
        assert result.exit_code == 0, result.output
        return read_shop(tmp_path / out), result.output

    return run
