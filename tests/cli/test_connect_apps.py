import asyncio
import base64
import json
from pathlib import Path

import pytest
from mcp import Client, StdioServerParameters
from mcp.client.stdio import stdio_client

from proofbar.hosts.connecting.plans import HOSTS
from proofbar.hosts.connection import connection_in
from proofbar.service.agents.apps import APPS
from tests.support.bar import Bar
from tests.support.people import connect


@pytest.fixture(scope="module")
def bar(tmp_path_factory):
    with Bar(tmp_path_factory.mktemp("connect") / "home") as running:
        yield running


@pytest.fixture
def agent(bar):
    return bar.add_agent(upstream={"url": "http://127.0.0.1:9/anthropic"})


@pytest.fixture(autouse=True)
def desktop(tmp_path, monkeypatch):
    """Claude Desktop's settings, in a home of the test's own."""
    for variable in ("HOME", "USERPROFILE", "APPDATA", "LOCALAPPDATA"):
        monkeypatch.setenv(variable, str(tmp_path))
    return HOSTS["claude-desktop"].folder() / "claude_desktop_config.json"


def works(bar, key):
    return bar.client(key).get("/api/tools").is_success


def pastes(bar, agent, *words):
    steps = json.loads(connect(bar, agent, *words, "--json"))["steps"]
    return {paste["label"]: paste["value"] for step in steps for paste in step["pastes"]}


def test_with_no_app_it_lists_them_all(bar):
    assert all(f"\n{name} " in bar.cli("connect").output for name in APPS)
    assert [app["id"] for app in json.loads(bar.cli("connect", "--json").output)["items"]] == list(APPS)


def test_each_chat_app_gets_the_address_and_a_further_key(bar, agent):
    shown = [pastes(bar, agent, app.id) for app in APPS.values() if app.route == "gateway"]
    keys = {each["Key"] for each in shown}
    addresses = [each.get("Address") or each["Endpoint"].removesuffix("/messages") for each in shown]
    assert set(addresses) == {f"{bar.url}/v1"}
    assert len(keys) == len(shown) == 8
    assert all(works(bar, key) for key in (*keys, agent.key))


def test_the_import_code_stands_on_its_own_line_and_speaks_the_providers_protocol(bar, agent):
    printed = connect(bar, agent, "kelivo")
    (code,) = (line for line in printed.splitlines() if line.startswith("ai-provider:v1:"))
    provider = json.loads(base64.b64decode(code.rpartition(":")[2]))
    assert (provider["type"], provider["baseUrl"]) == ("claude", f"{bar.url}/v1")
    assert works(bar, provider["apiKey"])
    assert "Only this machine can reach" in printed


def test_a_connector_and_a_dry_run_make_no_key(bar, agent):
    printed = connect(bar, agent, "chatgpt")
    assert f"\n{bar.url}/mcp\n" in printed
    assert ("over HTTPS" in printed, "pb_" in printed) == (True, False)
    assert pastes(bar, agent, "sillytavern", "--dry-run")["Key"] == "pb_••••••••"


def test_names_work_as_people_type_them(bar, agent):
    names = {
        "Cherry Studio": "cherry-studio",
        "OpenWebUI": "open-webui",
        "Claude.ai": "claude-ai",
        "ＲｉｋｋａＨｕｂ": "rikkahub",
        "rikka": "rikkahub",
        "酒馆": "sillytavern",
    }
    found = {name: json.loads(connect(bar, agent, *name.split(), "--json"))["app"] for name in names}
    assert found == names


def test_a_mistake_says_what_to_do(bar):
    mistakes = {
        "claude": "which one? claude-ai, claude-desktop, claude-code",
        "kelvio": "which one? kelivo",
        "kelivo --undo": "Remove Proofbar in Kelivo itself",
        "claude-desktop --gateway": "not for Claude Desktop",
        "claude-desktop --json": "--dry-run",
    }
    for typed, advice in mistakes.items():
        done = bar.cli("connect", *typed.split())
        assert (done.exit_code, advice in done.output) == (2, True), done.output


def test_claude_desktop_keeps_its_settings_runs_twice_and_is_undone_with_its_key(bar, agent, desktop):
    assert "Open it once" in bar.cli("connect", "claude-desktop", "--agent", agent.id).output
    desktop.parent.mkdir(parents=True)
    desktop.write_bytes(before := b'{"theme": "dark", "mcpServers": {"other": {"command": "x"}}}')
    printed = connect(bar, agent, "Claude", "Desktop")
    settings = json.loads(desktop.read_bytes())
    key = settings["mcpServers"].pop("proofbar")["env"]["PROOF_KEY"]
    assert settings == json.loads(before)
    assert ("mcpServers.proofbar =" in printed, key in printed, "blackout" in printed) == (True, False, False)
    assert "already connected" in connect(bar, agent, "claude-desktop")
    assert works(bar, key)
    connect(bar, agent, "claude-desktop", "--undo")
    assert [path.read_bytes() for path in desktop.parent.iterdir()] == [before]
    assert (works(bar, key), works(bar, agent.key)) == (False, True)


@pytest.mark.slow
def test_what_claude_desktop_is_told_to_run_serves_mcp_with_no_path(bar, agent, desktop):
    desktop.parent.mkdir(parents=True)
    connect(bar, agent, "claude-desktop")
    server = json.loads(desktop.read_bytes())["mcpServers"]["proofbar"]
    assert Path(server["command"]).is_absolute()

    async def drink():
        async with Client(stdio_client(StdioServerParameters(**server))) as client:
            await client.call_tool("proof_drink", {"drinkId": "whisky"})

    server["env"]["PATH"] = ""
    asyncio.run(drink())
    assert agent.state()["alcohol"] > 1


def test_a_key_goes_when_another_agent_takes_its_place_unless_the_user_brought_it(bar, agent, desktop):
    desktop.parent.mkdir(parents=True)
    connect(bar, agent, "claude-desktop")
    made, other = connection_in(desktop.parent).key, bar.add_agent()
    assert bar.cli("connect", "claude-desktop", "--yes", env={"PROOF_KEY": other.key}).exit_code == 0
    connect(bar, other, "claude-desktop", "--undo")
    assert (works(bar, made), works(bar, other.key)) == (False, True)


def test_undoing_with_the_server_stopped_says_that_the_key_still_works(tmp_path, desktop):
    desktop.parent.mkdir(parents=True)
    with Bar(tmp_path / "home") as bar:
        connect(bar, agent := bar.add_agent(), "claude-desktop")
    assert "old key still works" in connect(bar, agent, "claude-desktop", "--undo")
    assert not desktop.exists()
