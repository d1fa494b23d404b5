"""`proofbar hook claude-code|codex`. It runs before every prompt, so it loads only the standard library."""

import gc
import json
import os
import sys
from collections.abc import Sequence
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from proofbar.hosts.connection import Connection, connection_in, folder_of
from proofbar.hosts.courier import Message
from proofbar.hosts.turn import Chat, take_turn

HOSTS = ("claude-code", "codex")
MOST_BYTES = 16 << 20


def main(argv: Sequence[str]) -> int:
    if len(argv) != 1 or argv[0] not in HOSTS:
        print(f"Usage: proofbar hook {'|'.join(HOSTS)}", file=sys.stderr)
        # Not the usual 2, which a host takes as an order to block the prompt.
        return 1
    with suppress(Exception):
        sent = sys.stdin.buffer.read(MOST_BYTES)
        # A host that cannot finish writing reports a failed hook.
        while sys.stdin.buffer.read(1 << 20):
            sent = b""
        if note := answer(argv[0], json.loads(sent)):
            output = {"hookEventName": "UserPromptSubmit", "additionalContext": note}
            print(json.dumps({"hookSpecificOutput": output}))
    # Skips the garbage collection at exit, which the host would wait for.
    gc.freeze()
    return 0


def answer(host: str, event: dict[str, Any]) -> str:
    # Codex runs the hook for a sub-agent's task too.
    if event.get("agent_id"):
        return ""
    folder = folder_of(host)
    chat = Chat(folder, event.get("session_id", ""))
    if event.get("source") == "compact":
        chat.lose_notes()
    if "prompt" not in event or not (connection := connection_for(folder)):
        return ""
    now = datetime.now(UTC)
    identity = event.get("prompt_id") or event.get("turn_id") or now.isoformat()
    return take_turn(
        connection, host, Message(event["prompt"], now, f"{event.get('session_id')} {identity}"), chat
    )


def connection_for(folder: Path) -> Connection | None:
    """What `connect` left there, or else PROOF_KEY with PROOF_URL or this machine's server."""
    if (connection := connection_in(folder)) or not (key := os.environ.get("PROOF_KEY", "").strip()):
        return connection
    from proofbar.service.addresses import is_exposed, server_base
    from proofbar.service.runtime.home import SERVER_URL, read

    pasted, home = (os.environ.get(name, "").strip() for name in ("PROOF_URL", "PROOF_HOME"))
    pasted = pasted or (home and read(Path(home).expanduser(), SERVER_URL)) or "127.0.0.1:8791"
    url = server_base(pasted)
    return None if is_exposed(url) else Connection(url, key)
