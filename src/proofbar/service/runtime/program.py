"""What this user types to run Proofbar, so that a suggested command works as printed."""

import os
import re
import shlex
import shutil
import sys
from pathlib import Path
from typing import Literal

Where = Literal["here", "anywhere", "unsaid"]
"""The folder in which a command will be typed. `unsaid` is for strangers, who must not learn a path."""

_COMMANDS = (
    "agent|backup|connect|doctor|history|mcp|owner|pack|person|pour|reset|restore|serve|service|"
    "simulate|status"
)


def program(where: Where = "here") -> str:
    if chosen := os.environ.get("PROOF_COMMAND", "").strip():
        return chosen
    # `uv run` puts the command on the PATH of this process only.
    project = Path(sys.prefix).parent
    if "UV_RUN_RECURSION_DEPTH" in os.environ and (project / "pyproject.toml").is_file():
        is_found = where == "unsaid" or (where == "here" and Path.cwd().is_relative_to(project))
        return "uv run proofbar" if is_found else f"uv run --project {_quoted(project)} proofbar"
    if where == "unsaid" or _is_on_path(where):
        return "proofbar"
    return f"{_quoted(Path(sys.executable))} -m proofbar"


def as_typed(text: str, where: Where = "here") -> str:
    """`text` with each `proofbar COMMAND` in it spelt as this user must type it."""
    if "proofbar " not in text:
        return text
    spelling = program(where)
    # A message may pass here twice, or come from a server that has spelt it already.
    written = (
        rf"(?<![A-Za-z0-9_./\\-])(?:{re.escape(spelling)}|uv run proofbar|proofbar)(?= (?:{_COMMANDS})\b)"
    )
    return re.sub(written, lambda _: spelling, text)


def _is_on_path(where: Where) -> bool:
    """An environment's own commands are found only in a terminal in which it was activated."""
    if (found := shutil.which("proofbar")) is None:
        return False
    is_the_environments = sys.prefix != sys.base_prefix and Path(found).is_relative_to(sys.prefix)
    return not is_the_environments or (where == "here" and "VIRTUAL_ENV" in os.environ)


def _quoted(path: Path) -> str:
    if sys.platform == "win32":
        # Every shell on Windows takes forward slashes, and only double quotes.
        return path.as_posix() if re.fullmatch(r"[\w:/.-]+", path.as_posix()) else f'"{path.as_posix()}"'
    return shlex.quote(str(path))
