"""Zeabur, Render and Railway, as their variables and proxies make them look."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from ruamel.yaml import YAML

from proofbar.app.callers import Callers
from proofbar.refusal import Refusal
from proofbar.service.access import owner
from proofbar.service.runtime import platforms
from proofbar.service.runtime.settings import load_settings
from tests.support.bar import Bar, ok, refusal
from tests.support.terminal import AtTerminal

ROOT = Path(__file__).parents[2]
ADDRESSES = {
    "ZEABUR_WEB_URL": "https://bar.example/",
    "RENDER_EXTERNAL_URL": "https://bar.example",
    "RAILWAY_PUBLIC_DOMAIN": "bar.example",
}
CONTAINER = "1 0 0:1 / / rw - overlay overlay rw\n2 1 0:2 / /dev/shm rw - tmpfs shm rw\n"


@pytest.fixture
def on_render(monkeypatch):
    monkeypatch.setenv("RENDER_EXTERNAL_URL", "https://bar.example")


@pytest.fixture
def mount(tmp_path, monkeypatch):
    """Says what is mounted in the container."""
    monkeypatch.setattr(platforms, "_MOUNTS", table := tmp_path / "mountinfo")
    table.write_text(CONTAINER)

    def add(point, kind="ext4"):
        escaped = str(point).replace(" ", "\\040")
        table.write_text(f"{CONTAINER}3 1 8:1 /volume {escaped} rw shared:1 - {kind} /dev/sda rw\n")

    return add


def seen(settings, tunnel=None, peer="10.0.0.9", **headers):
    """The caller's address, and whether the request is refused as plain HTTP."""
    fields = [(f"x-forwarded-{name}".rstrip("_").encode(), value.encode()) for name, value in headers.items()]
    scope = {"scheme": "http", "client": (peer, 1), "server": ("127.0.0.1", 2), "headers": fields}
    callers = Callers(settings, tunnel)
    callers.identify(scope)
    return scope["client"][0], callers.is_overheard(scope)


@pytest.mark.parametrize("variable", ADDRESSES)
def test_a_platform_gives_the_port_and_address_and_proof_settings_still_win(variable, monkeypatch, home):
    monkeypatch.setenv("PORT", "8080")
    elsewhere = load_settings(home=home)
    assert (elsewhere.host, elsewhere.port, elsewhere.public_url) == ("127.0.0.1", 8791, None)
    monkeypatch.setenv(variable, ADDRESSES[variable])
    there = load_settings(home=home)
    assert (there.host, there.port, there.url) == ("0.0.0.0", 8080, "https://bar.example")
    for name, value in {"HOST": "::", "PORT": "9000", "PUBLIC_URL": "mine.example"}.items():
        monkeypatch.setenv(f"PROOF_{name}", value)
    chosen = load_settings(home=home)
    assert (chosen.host, chosen.port, chosen.url) == ("::", 9000, "https://mine.example")


def test_a_platforms_variables_may_be_unready_or_mistyped(monkeypatch, home):
    monkeypatch.setenv("ZEABUR_WEB_URL", "https://")
    monkeypatch.setenv("PORT", " ８０８０\r\n")
    settings = load_settings(home=home)
    assert (settings.platform.name, settings.port, settings.public_url) == ("Zeabur", 8080, None)
    monkeypatch.setenv("PORT", "${WEB_PORT}")
    with pytest.raises(Refusal, match=r"^PORT is not usable"):
        load_settings(home=home)


def test_only_the_last_hop_is_believed_and_only_on_a_platform(monkeypatch, home):
    forged = {"for_": "127.0.0.1, 203.0.113.7"}
    assert seen(load_settings(home=home), **forged) == ("10.0.0.9", False)
    monkeypatch.setenv("RAILWAY_PUBLIC_DOMAIN", "bar.example")
    settings = load_settings(home=home)
    assert seen(settings, **forged) == ("203.0.113.7", False)
    assert seen(settings, **forged, proto="http") == ("203.0.113.7", True)
    assert seen(settings, for_="::1") == seen(settings, for_="junk") == ("unknown", False)
    assert seen(load_settings(home=home, trusted_proxies="10.9.9.9"), **forged) == ("10.0.0.9", False)


def test_a_tunnels_https_address_does_not_excuse_plain_http_to_the_other_listener(home):
    settings = load_settings(home=home, public_url="https://bar.example")
    assert seen(settings, ("127.0.0.1", 3), peer="2600::1") == ("2600::1", True)
    assert seen(settings, ("127.0.0.1", 2), peer="127.0.0.1") == ("unknown", False)


@pytest.mark.usefixtures("on_render")
def test_a_platforms_https_address_does_not_excuse_plain_http_that_goes_round_its_proxy(home):
    settings = load_settings(home=home)
    assert seen(settings, peer="2600::1") == ("2600::1", True)
    assert seen(settings) == ("10.0.0.9", False)


def test_until_the_key_is_set_nobody_signs_in_not_even_with_an_earlier_one(monkeypatch, home):
    with Bar(home, host="127.0.0.1") as bar:
        link = ok(bar.owner.post("/api/owner/link"))["url"]
        monkeypatch.setenv("RENDER_EXTERNAL_URL", "https://bar.example")
        bar.settings["owner_key"] = None
        bar.restart()
        for key in (bar.owner_key, link, ""):
            answer = bar.client().post("/signin", json={"key": key})
            assert (answer.status_code, "PROOF_OWNER_KEY" in answer.text) == (403, True)
        assert refusal(bar.owner.get("/api/agents")) == (401, "unauthorized")
        assert "Nobody can sign in yet. On Render" in bar.client().get("/").text
        with pytest.raises(Refusal, match="PROOF_OWNER_KEY"):
            owner.replace_key(bar.ctx)
        assert not (home / "owner.key").exists()


@pytest.mark.usefixtures("on_render")
def test_strangers_who_share_her_last_hop_never_lock_her_out(home):
    with Bar(home, host="127.0.0.1", owner_key="sixteen-characters") as bar:
        anyone, hers = bar.client(), bar.client("sixteen-characters")
        for client in (anyone, hers):
            client.headers["X-Forwarded-For"] = "2600::1"
        link = ok(hers.post("/api/links", json={"drinkId": "whisky"}))["url"]
        for _ in range(31):
            guesses = [
                anyone.post("/signin", json={"key": "a wrong guess"}),
                anyone.post("/api/public/look", json={"link": link[:-4] + "AAAA"}),
            ]
        assert [refusal(guess) for guess in guesses] == [(429, "rate_limited")] * 2
        assert anyone.post("/signin", json={"key": "sixteen-characters"}).is_success
        assert anyone.post("/api/public/look", json={"link": link}).is_success
        assert hers.get("/api/agents").is_success


@pytest.mark.usefixtures("on_render")
@pytest.mark.slow
def test_no_link_or_key_is_printed_even_if_the_log_is_a_terminal(home):
    with AtTerminal(home, host="127.0.0.1") as server:
        server.wait_for("Sign in with the value of PROOF_OWNER_KEY")
        assert ok(server.owner.get("/healthz", headers={"Host": "healthcheck.railway.app"}))
        assert "copy the value of" in server.client().get("/").text
    assert not any(secret in server.screen for secret in ("signin#", "█", server.owner_key))


@pytest.mark.slow
def test_a_container_with_a_terminal_keeps_the_link_out_of_its_log(home):
    with AtTerminal(home, env={"PROOF_IN_CONTAINER": "true"}) as server:
        server.wait_for("owner link|signin#")
    assert "signin#" not in server.screen


@pytest.mark.skipif(sys.platform != "linux", reason="the image is Linux")
def test_the_image_starts_though_part_of_its_data_folder_is_read_only(tmp_path):
    for name, script in {"id": "echo 0", "find": "exit 1", "setpriv": "echo started"}.items():
        (tmp_path / name).write_text(f"#!/bin/sh\n{script}\n")
        (tmp_path / name).chmod(0o755)
    env = {"PATH": f"{tmp_path}:/usr/bin:/bin", "PROOF_HOME": str(tmp_path / "data")}
    assert subprocess.check_output(["sh", ROOT / "deploy" / "proofbar"], env=env) == b"started\n"


@pytest.mark.usefixtures("on_render")
def test_a_folder_that_a_deploy_would_erase_is_said_before_signing_in(mount, tmp_path):
    warning = "The next deploy will erase everything"
    with Bar(tmp_path / "my data" / "home", host="127.0.0.1", database_url=None) as bar:
        assert warning in bar.client().get("/").text
        for point, kind, is_said in (
            (tmp_path / "my data", "ext4", False),
            (tmp_path / "my data", "tmpfs", True),
            (tmp_path / "my", "ext4", True),
        ):
            mount(point, kind)
            bar.restart()
            assert (warning in bar.client().get("/").text) == is_said


def test_postgres_survives_a_deploy_only_with_its_secret(mount, monkeypatch, home):
    assert not load_settings(home=home).loses_data
    assert load_settings(home=home, in_container=True).loses_data
    monkeypatch.setenv("ZEABUR_SERVICE_ID", "1")
    postgres = {"home": home, "database_url": "postgresql://db/bar"}
    assert load_settings(**postgres).loses_data
    assert not load_settings(**postgres, secret="sixteen-characters").loses_data


@pytest.mark.skipif(sys.platform == "win32", reason="the command is for a POSIX shell")
def test_the_command_in_zeaburs_template_fills_in_the_forks_number(tmp_path):
    template = shutil.copytree(ROOT / "deploy", tmp_path / "deploy") / "zeabur.yaml"
    fill, deploy = (line[4:] for line in template.read_text("utf-8").splitlines() if line.startswith("#   "))
    subprocess.run(["sh", "-ec", f"gh() {{ echo 1234; }}; {fill}"], cwd=tmp_path, check=True)
    (service,) = YAML().load(tmp_path / deploy.split()[-1])["spec"]["services"]
    assert service["spec"]["source"] == {"source": "GITHUB", "repo": 1234, "branch": "main"}


def test_the_templates_make_a_key_and_keep_the_images_data_folder():
    def read(name):
        return (ROOT / name).read_text(encoding="utf-8")

    (render,) = YAML().load(read("render.yaml"))["services"]
    (zeabur,) = YAML().load(read("deploy/zeabur.yaml"))["spec"]["services"]
    assert render["envVars"] == [{"key": "PROOF_OWNER_KEY", "generateValue": True}]
    assert zeabur["spec"]["env"]["PROOF_OWNER_KEY"]["default"] == "${PASSWORD}"
    assert {render["disk"]["mountPath"], zeabur["spec"]["volumes"][0]["dir"]} == {"/data"}
    assert "PROOF_HOME=/data" in read("Dockerfile") and "- data:/data" in read("compose.yaml")
    assert "\nVOLUME" not in read("Dockerfile")
    assert json.loads(read("railway.json"))["deploy"]["healthcheckPath"] == render["healthCheckPath"]
