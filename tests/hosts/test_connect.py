import json
import stat
import sys
import tomllib

import pytest
from ruamel.yaml import YAML

from proofbar.hosts.connection import connection_in
from tests.support.bar import ok
from tests.support.people import connect

OWN_HOOK = {"hooks": [{"type": "command", "command": "notify"}]}
USERS_FILES = {
    "claude-code": {
        "settings.json": json.dumps(
            {"env": {"ANTHROPIC_AUTH_TOKEN": "sk-mine"}, "hooks": {"UserPromptSubmit": [OWN_HOOK]}}, indent=4
        ),
        ".claude.json": '{"history": "中文 \\ud83d",\n  "mcpServers": {"other": {"command": "x"}}}',
    },
    "codex": {
        "config.toml": '# 我的设置\nmodel_provider = "mine"  # keep\n[mcp_servers.other]\nt = "sk-mine"\n',
    },
    "hermes": {
        "config.yaml": "# 我的设置\nmodel:\n  api_key: 'sk-mine'\n  default: m  # keep\n"
        "plugins:\n  enabled:\n  - other\n",
    },
}
LOADERS = {".json": json.loads, ".toml": tomllib.loads, ".yaml": YAML(typ="safe").load}


def snapshot(root):
    return {path: path.read_bytes() for path in root.rglob("*") if path.is_file()}


def loaded(path):
    return LOADERS[path.suffix](path.read_text("utf-8-sig"))


def write_users_files(folder, encoding="utf-8", newline="\n"):
    folder.mkdir()
    for name, text in USERS_FILES[folder.name].items():
        (folder / name).write_text(text, encoding, newline=newline)
    return snapshot(folder)


@pytest.fixture
def agent(bar, provider):
    return bar.add_agent(person="me", upstream=provider.upstream)


@pytest.mark.parametrize("host", USERS_FILES)
def test_connecting_keeps_a_windows_file_runs_twice_and_is_undone_to_the_byte(bar, agent, root, host):
    before = write_users_files(root / host, "utf-8-sig", "\r\n")
    preview = connect(bar, agent, host, "--gateway", "--dry-run")
    assert snapshot(root) == before
    shown = connect(bar, agent, host, "--gateway")
    key, connected = connection_in(root / host).key, snapshot(root)
    assert shown.startswith(preview)
    assert f"{bar.url}/mcp" in preview
    assert preview.count("replaces the present value") == 1
    assert key not in shown
    assert "sk-mine" not in shown
    for path, old in before.items():
        new = connected[path]
        assert key.encode() in new
        assert new.startswith(b"\xef\xbb\xbf")
        assert new.count(b"\n") == new.count(b"\r\n")
        assert all(
            kept in new for kept in ("# 我的设置".encode(), b"# keep", b"other", b"notify") if kept in old
        )
        assert "proofbar" in str(loaded(path))
        assert sys.platform == "win32" or stat.S_IMODE(path.stat().st_mode) == 0o600
    assert "already connected" in connect(bar, agent, host)
    assert snapshot(root) == connected
    connect(bar, agent, host, "--undo")
    assert snapshot(root) == before
    assert "not connected" in connect(bar, agent, host, "--undo")


@pytest.mark.parametrize("host", USERS_FILES)
def test_undoing_keeps_what_the_user_changed_since(bar, agent, root, host):
    expected = {path: loaded(path) | {"added": 1} for path in write_users_files(root / host)}
    connect(bar, agent, host, "--gateway")
    for path in expected:
        text = path.read_text("utf-8").replace('"timeout": 5', '"timeout": 9')
        edited = {
            ".json": '{"added": 1,' + text[1:],
            ".toml": f"added = 1\n{text}",
            ".yaml": f"added: 1\n{text}",
        }
        path.write_text(edited[path.suffix], "utf-8")
    connect(bar, agent, host, "--undo")
    assert {path: loaded(path) for path in snapshot(root)} == expected


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("codex/config.toml", 'mcp_servers = { other = { url = "x" } }\n'),
        ("codex/config.toml", 'mcp_servers.other.url = "x"\nmodel = "m"'),
        ("codex/config.toml", "[mcp_servers.a]\nx = 1\n[tui]\ny = 2\n[mcp_servers.b]\nx = 3\n"),
        ("hermes/config.yaml", "# only a comment"),
        ("hermes/config.yaml", 'model: ""\nplugins:\nmcp_servers: {}\nflag: off\nmode: 0755\n'),
    ],
)
def test_other_layouts_keep_their_meaning(bar, agent, root, name, text):
    path = root / name
    path.parent.mkdir()
    path.write_text(text)
    before = loaded(path) or {}
    connect(bar, agent, path.parent.name, "--gateway")
    after = loaded(path)
    assert after["mcp_servers"].pop("proofbar")["url"] == f"{bar.url}/mcp"
    assert after.get("model_provider") == "proofbar" or after["model"]["provider"] == "custom"
    assert all(after[setting] == value for setting, value in before.items() if value)
    assert before or text in path.read_text()


def test_a_file_that_cannot_be_edited_stops_everything(bar, agent, root):
    (root / "claude-code").mkdir()
    causes = {
        b'{"key": "sk-mine",\n oops}': "near line 2",
        "{}".encode("utf-16"): "UTF-8",
        b"[]": "settings by name",
        b'{"mcpServers": [1]}': "mcpServers",
        b"[" * 100_000: "not valid JSON",
    }
    for content, cause in causes.items():
        (root / "claude-code" / ".claude.json").write_bytes(content)
        done = bar.cli("connect", "claude-code", "--agent", agent.id, "--yes")
        assert (done.exit_code, cause in done.output, "sk-mine" in done.output) == (1, True, False)
        assert list(snapshot(root).values()) == [content]
    assert ok(bar.owner.get(f"/api/agents/{agent.id}"))["blackout"] == "hard"


def test_soft_blackout_is_proposed_once_and_may_be_declined(bar, agent, root):
    def blackout():
        return ok(bar.owner.get(f"/api/agents/{agent.id}"))["blackout"]

    assert "blackout = soft" in bar.cli("connect", "codex", input="n\n").output
    assert (blackout(), snapshot(root)) == ("hard", {})
    connect(bar, agent, "hermes", "--blackout", "keep")
    connect(bar, agent, "hermes")
    assert blackout() == "hard"
    connect(bar, agent, "codex")
    assert blackout() == "soft"
    assert agent.tool("proof_bar")["menu"]


def test_the_gateway_can_be_left_again(bar, agent, root):
    write_users_files(root / "codex")
    connect(bar, agent, "codex", "--gateway")
    assert not connection_in(root / "codex").notes
    connect(bar, agent, "codex", "--no-gateway")
    assert connection_in(root / "codex").notes
    assert loaded(root / "codex" / "config.toml")["model_provider"] == "mine"
    refused = bar.cli("connect", "codex", "--agent", bar.add_agent().id, "--gateway")
    assert "no model provider" in refused.output


def test_another_computer_needs_only_the_agents_key(bar, agent, root):
    env = {
        "PROOF_URL": f"{bar.url}/mcp",
        "PROOF_KEY": agent.key,
        "PROOF_OWNER_KEY": None,
        "PROOF_HOME": str(root),
    }
    assert bar.cli("connect", "Claude-Code", "--yes", env=env).exit_code == 0
    assert connection_in(root / "claude-code")[:3] == (bar.url, agent.key, "me")
