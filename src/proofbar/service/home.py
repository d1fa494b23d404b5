"""The small private files in PROOF_HOME."""

import os
import tempfile
from pathlib import Path

SECRET = "secret"
OWNER_KEY = "owner.key"
SERVER_URL = "server.url"


def make_private(home: Path) -> None:
    home.mkdir(parents=True, exist_ok=True)
    home.chmod(0o700)


def read(home: Path, name: str) -> str | None:
    try:
        return (home / name).read_text(encoding="utf-8-sig").strip() or None
    except FileNotFoundError:
        return None


def write(home: Path, name: str, value: str) -> None:
    write_bytes(home / name, f"{value}\n".encode())


def write_bytes(path: Path, content: bytes) -> None:
    """Readable by this user only, and never seen half-written."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.NamedTemporaryFile(dir=path.parent, delete=False) as draft:
        draft.write(content)
        draft.flush()
        os.fsync(draft.fileno())
    Path(draft.name).replace(path)
