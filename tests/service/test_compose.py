"""The compose file's own commands and settings, run outside Docker: its paths go to a folder, its ports to loopback."""

import re
import shlex
import subprocess
from pathlib import Path

import httpx
import pytest
import yaml

from tests.support.live import small_shop
from tests.support.processes import OUTFITTER, Process, RedisServer, environment, eventually, free_port

ROOT = Path(__file__).parents[2]
SERVICES = yaml.safe_load((ROOT / "docker-compose.yml").read_text())["services"]
DOCKERFILE = (ROOT / "Dockerfile").read_text()


def outside_docker(service, folder, own_shop, redis_url, path):
    def moved(text):
        return re.sub(r"/(data|shop)\b", lambda found: f"{folder}{found[0]}", text).replace("$$", "$")

    given = {name: value for name, value in SERVICES[service]["environment"].items() if value is not None}
    given |= {"OWN_SHOP": own_shop, "OUTFITTER_REDIS_URL": redis_url}
    given["OUTFITTER_STORE"] = moved(re.search(r"OUTFITTER_STORE=(\S+)", DOCKERFILE)[1])
    variables = environment() | given
    return [moved(word) for word in SERVICES[service]["command"]], variables | {"PATH": f"{path}:{variables['PATH']}"}


def test_only_the_service_is_published_and_only_on_loopback():
    assert [port for service in SERVICES.values() for port in service.get("ports", ())] == ["127.0.0.1:8000:8000"]
    assert "PUBLISHED_ON_LOOPBACK" not in DOCKERFILE


def test_the_images_are_built_from_what_the_context_holds():
    kept = {line[1:] for line in (ROOT / ".dockerignore").read_text().splitlines() if line.startswith("!")}
    copied = {name for line in re.findall(r"^COPY (?!--from)(.*) \S+$", DOCKERFILE, re.M) for name in line.split()}
    assert copied == kept
    assert all((ROOT / name).exists() for name in kept)


@pytest.mark.parametrize(("own_shop", "store"), [("", "demo"), ("yes", "store")])
def test_the_trainer_and_the_service_agree_on_the_store(tmp_path, own_shop, store):
    echo = tmp_path / "outfitter"
    echo.write_text('#!/bin/sh\necho "$OUTFITTER_STORE" "$@"')
    echo.chmod(0o755)
    said = {}
    for service in ("trainer", "service"):
        line, variables = outside_docker(service, tmp_path, own_shop, "", tmp_path)
        said[service] = subprocess.run(line, env=variables, capture_output=True, text=True, check=True).stdout.split()
    trained_into = said["trainer"][0 if own_shop else -1]
    assert trained_into == said["service"][0] == f"{tmp_path}/data/{store}"
    assert said["trainer"][1] == ("train" if own_shop else "demo")
    assert f"/data/{store}" in DOCKERFILE


def test_the_commands_train_and_serve_a_shop_with_no_key(tmp_path):
    small_shop(tmp_path / "shop")
    (tmp_path / "data" / "store").mkdir(parents=True)
    port, programs = free_port(), Path(OUTFITTER).parent
    with RedisServer(tmp_path, *shlex.split(SERVICES["redis"]["command"])[1:]) as redis:
        assert redis.client.config_get("appendfsync") == {"appendfsync": "always"}
        line, variables = outside_docker("trainer", tmp_path, "yes", redis.url, programs)
        trained = subprocess.run(line, env=variables, capture_output=True, text=True, check=False)
        assert trained.returncode == 0, trained.stderr

        line, variables = outside_docker("service", tmp_path, "yes", redis.url, programs)
        line[-1] = line[-1].replace("0.0.0.0 --workers 2", f"127.0.0.1 --port {port}")
        assert "0.0.0.0" not in line[-1]
        with Process(line, variables), httpx.Client(base_url=f"http://127.0.0.1:{port}", trust_env=False) as http:
            eventually(lambda: http.get("/health/ready").status_code == 200, seconds=300)
            assert http.patch("/items", json=[{"item_id": "jeans-red", "in_stock": False}]).status_code == 200
            answer = http.post("/outfits/complete", json={"items": ["shirt-red"], "k": 1}).json()
            assert answer["items"][0]["item_id"] == "boot-red"
        assert redis.client.keys("*:live:entries")


def test_the_compose_setting_is_what_lets_it_listen_widely_with_no_key(monkeypatch):
    from outfitter import OutfitterError
    from outfitter_app.commands.serve import require_safe

    with pytest.raises(OutfitterError, match="OUTFITTER_API_KEY"):
        require_safe("0.0.0.0")
    name = "OUTFITTER_PUBLISHED_ON_LOOPBACK"
    monkeypatch.setenv(name, SERVICES["service"]["environment"][name])
    require_safe("0.0.0.0")
