"""The small private files in PROOF_HOME."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from proofbar.refusal import Refusal

SECRET = "secret"
OWNER_KEY = "owner.key"
SERVER_URL = "server.url"
SERVICE_SETTINGS = "service.env"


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
    with file_errors(path):
        path.parent.mkdir(parents=True, exist_ok=True)
        handle, name = tempfile.mkstemp(dir=path.parent)
        try:
            with os.fdopen(handle, "wb") as draft:
                draft.write(content)
                draft.flush()
                os.fsync(handle)
            Path(name).replace(path)
        finally:
            Path(name).unlink(missing_ok=True)


@contextmanager
def file_errors(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise Refusal(
            "unavailable", f"Cannot use {path}: {error.strerror}.", f"无法读写 {path}：{error.strerror}。"
        ) from None
