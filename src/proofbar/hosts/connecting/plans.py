"""Each host that `proofbar connect` sets up, and what goes into its files."""

import os
import shlex
import subprocess
import sys
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from importlib.metadata import version
from pathlib import Path

import proofbar
from proofbar.hosts.connecting.changes import Plan
from proofbar.hosts.connecting.settings import Setting
from proofbar.hosts.connection import Connection, folder_of
from proofbar.refusal import Refusal
from proofbar.text import Text

# A host may not have the user's PATH. -P keeps its working folder, maybe anyone's code, off the import path.
_PROGRAM = (Path(sys.executable).as_posix(), "-P", "-m", "proofbar")
_DESKTOP_FOLDERS = {"darwin": "~/Library/Application Support/Claude", "win32": "%APPDATA%/Claude"}
_PLUGIN_SOURCES = (
    "hosts/__init__.py",
    "marker.py",
    "hosts/courier.py",
    "hosts/exchange.py",
    "hosts/hermes_plugin.py",
    "hosts/connection.py",
    "hosts/turn.py",
    "person/__init__.py",
    "person/reference.py",
    "person/parser/**/*.py",
)


@dataclass(frozen=True)
class Host:
    name: str
    folder: Callable[[], Path]
    plan: Callable[[Path, Connection], Plan]
    """What to write, given the host's folder."""
    next_step: Text
    has_hook: bool = True
    """Without one it gets the MCP tools alone."""


def _bearer(connection: Connection) -> dict[str, str]:
    return {"Authorization": f"Bearer {connection.key}"}


def _hooks(host: str) -> list[Setting]:
    words = [*_PROGRAM, "hook", host]
    line = subprocess.list2cmdline(words) if sys.platform == "win32" else shlex.join(words)
    run = {"hooks": [{"type": "command", "command": line, "timeout": 5}]}
    sign = f"proofbar hook {host}"
    return [
        Setting(("hooks", "UserPromptSubmit"), run, listed=True, sign=sign),
        # A compaction drops earlier notes, so the next turn must be told afresh.
        Setting(("hooks", "SessionStart"), {"matcher": "compact"} | run, listed=True, sign=sign),
    ]


def _claude_code(folder: Path, connection: Connection) -> Plan:
    beside = folder if os.environ.get("CLAUDE_CONFIG_DIR", "").strip() else folder.parent
    server = {"type": "http", "url": f"{connection.url}/mcp", "headers": _bearer(connection)}
    settings = _hooks("claude-code")
    if connection.uses_gateway:
        settings.append(Setting(("env", "ANTHROPIC_BASE_URL"), connection.url))
        settings.append(Setting(("env", "ANTHROPIC_AUTH_TOKEN"), connection.key))
    servers = [Setting(("mcpServers", "proofbar"), server)]
    return Plan({folder / "settings.json": settings, beside / ".claude.json": servers})


def _codex(folder: Path, connection: Connection) -> Plan:
    server = {"url": f"{connection.url}/mcp", "http_headers": _bearer(connection)}
    settings = [Setting(("mcp_servers", "proofbar"), server)]
    if connection.uses_gateway:
        provider = {
            "name": "Proofbar",
            "base_url": f"{connection.url}/v1",
            "experimental_bearer_token": connection.key,
        }
        settings.append(Setting(("model_provider",), "proofbar"))
        settings.append(Setting(("model_providers", "proofbar"), provider))
    return Plan({folder / "hooks.json": _hooks("codex"), folder / "config.toml": settings})


def _hermes(folder: Path, connection: Connection) -> Plan:
    server = {"url": f"{connection.url}/mcp", "headers": _bearer(connection)}
    model = {"provider": "custom", "base_url": f"{connection.url}/v1", "api_key": connection.key}
    settings = [
        Setting(("plugins", "enabled"), "proofbar", listed=True),
        Setting(("mcp_servers", "proofbar"), server),
        *(Setting(("model", name), value) for name, value in model.items() if connection.uses_gateway),
    ]
    return Plan({folder / "config.yaml": settings}, {folder / "plugins" / "proofbar": _plugin()})


def _desktop_folder() -> Path:
    # Today's Windows installer keeps the app's files in its package, and ignores those of older installers.
    if sys.platform == "win32":
        packages = Path(os.path.expandvars("%LOCALAPPDATA%"), "Packages")
        if packaged := sorted(packages.glob("Claude_*/LocalCache/Roaming/Claude")):
            return packaged[0]
    return Path(os.path.expandvars(_DESKTOP_FOLDERS.get(sys.platform, "~/.config/Claude"))).expanduser()


def _claude_desktop(folder: Path, connection: Connection) -> Plan:
    if not folder.is_dir():
        raise Refusal(
            "not_found",
            f"Claude Desktop has no settings in {folder}. Open it once and try again. If it is on another "
            "computer, install Proofbar and run this there, with PROOF_URL and PROOF_KEY set.",
            f"{folder} 里没有 Claude Desktop 的设置。请先打开它一次再试。如果它在另一台电脑上，"
            "请在那边装好 Proofbar，设好 PROOF_URL 和 PROOF_KEY 再运行。",
        )
    command, *arguments = _PROGRAM
    env = {"PROOF_URL": connection.url, "PROOF_KEY": connection.key}
    server = {"command": command, "args": [*arguments, "mcp"], "env": env}
    return Plan({folder / "claude_desktop_config.json": [Setting(("mcpServers", "proofbar"), server)]})


def _plugin() -> dict[str, bytes]:
    """The copy keeps the package's layout, so the same relative imports work in both places."""
    package = Path(proofbar.__file__).parent
    sources = (source for pattern in _PLUGIN_SOURCES for source in package.glob(pattern))
    manifest = (
        f'name: proofbar\nversion: "{version("proofbar")}"\n'
        "description: Tells the companion the state of its body and of its person.\n"
        "provides_hooks:\n  - pre_llm_call\n"
    )
    return {source.relative_to(package).as_posix(): source.read_bytes() for source in sources} | {
        "__init__.py": b'from .hosts.hermes_plugin import register\n\n__all__ = ["register"]\n',
        "plugin.yaml": manifest.encode(),
    }


HOSTS = {
    "claude-desktop": Host(
        "Claude Desktop",
        _desktop_folder,
        _claude_desktop,
        Text(
            "Quit Claude Desktop completely, then open it again.", "请彻底退出 Claude Desktop，再重新打开。"
        ),
        has_hook=False,
    ),
    "claude-code": Host(
        "Claude Code",
        partial(folder_of, "claude-code"),
        _claude_code,
        Text("Restart Claude Code.", "请重启 Claude Code。"),
    ),
    "codex": Host(
        "Codex",
        partial(folder_of, "codex"),
        _codex,
        Text(
            "Restart Codex, type /hooks and trust Proofbar's two hooks. Codex runs no hook until you do.",
            "请重启 Codex，输入 /hooks，信任 Proofbar 的两个钩子。信任之前 Codex 不会运行它们。",
        ),
    ),
    "hermes": Host(
        "Hermes",
        partial(folder_of, "hermes"),
        _hermes,
        Text(
            "Restart Hermes. On a messaging platform the plugin ignores everyone not named with --sender.",
            "请重启 Hermes。在聊天平台上，插件只理会用 --sender 指定过的人。",
        ),
    ),
}
