"""What `proofbar connect` leaves in a host's folder for its hook, plugin and log reader.

Standard library only: this file is copied into the Hermes plugin.
"""

import json
import os
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

OWN_FOLDER = "proofbar"
CONNECTION_FILE = f"{OWN_FOLDER}/link.json"

_FOLDERS = {
    "claude-code": ("CLAUDE_CONFIG_DIR", "~/.claude"),
    "codex": ("CODEX_HOME", "~/.codex"),
    "hermes": ("HERMES_HOME", "%LOCALAPPDATA%/hermes" if sys.platform == "win32" else "~/.hermes"),
}
_KEYBOARDS = ("cli", "tui", "desktop", "acp")


class Connection(NamedTuple):
    url: str
    key: str
    person: str | None = None
    source_key: str | None = None
    senders: Sequence[str] = ()
    """Who the person is on Hermes's messaging platforms, each as `platform:id`."""
    notes: bool = True
    """Off when the host's chats go through the gateway, which places notes itself."""
    made_key: bool = False
    """The key was made for this host alone, and goes when the host is disconnected."""

    @property
    def uses_gateway(self) -> bool:
        return not self.notes


def folder_of(host: str) -> Path:
    variable, default = _FOLDERS[host]
    return Path(os.environ.get(variable, "").strip() or os.path.expandvars(default)).expanduser().absolute()


def connection_in(folder: Path) -> Connection | None:
    try:
        return Connection(**json.loads((folder / CONNECTION_FILE).read_bytes()))
    except (OSError, ValueError, TypeError):
        return None


def is_person(senders: Sequence[str], platform: str, sender: str) -> bool:
    """Whoever types at this computer, or a listed sender. Never a sub-agent or a scheduled job."""
    return (platform in _KEYBOARDS and not sender) or f"{platform}:{sender}" in senders


def load_record(path: Path) -> dict[str, Any]:
    """A small record such as a cursor. Losing one only repeats work, so a damaged one counts as empty."""
    try:
        return dict(json.loads(path.read_bytes()))
    except (OSError, ValueError, TypeError):
        return {}


def save_record(path: Path, record: dict[str, Any]) -> None:
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    draft = path.with_suffix(f".{os.urandom(4).hex()}")
    draft.write_text(json.dumps(record), "utf-8")
    draft.replace(path)
