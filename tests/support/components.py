"""Real third-party programs for the `real` tests: pinned, and installed once outside the project.

`python -m tests.support.components NAME…` installs them ahead of time.
"""

import os
import shutil
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from platformdirs import user_cache_path

CACHE = Path(os.environ.get("PROOF_TEST_COMPONENTS") or user_cache_path("proofbar-tests"))


@dataclass(frozen=True)
class Component:
    registry: Literal["npm", "pypi"]
    package: str
    version: str


COMPONENTS = {
    "claude-code": Component("npm", "@anthropic-ai/claude-code", "2.1.358"),
    "codex": Component("npm", "@openai/codex", "0.177.4"),
    "hermes": Component("pypi", "hermes-agent[mcp]", "0.19.0"),
    "sillytavern": Component("npm", "sillytavern", "1.19.0"),
}


def installed(name: str) -> Path:
    """The component's own folder: an npm prefix, or a virtual environment."""
    component = COMPONENTS[name]
    folder = CACHE / f"{name}-{component.version}"
    if folder.exists():
        return folder
    CACHE.mkdir(parents=True, exist_ok=True)
    # Built aside and renamed, so that a broken install or a second installer never leaves half of one.
    with tempfile.TemporaryDirectory(dir=CACHE) as scratch:
        aside = Path(scratch, name)
        for command in _install_commands(component, aside):
            subprocess.run([shutil.which(command[0]) or command[0], *command[1:]], check=True, cwd=scratch)
        if not folder.exists():
            aside.rename(folder)
    return folder


def program(name: str, command: str) -> Path:
    scripts = "node_modules/.bin" if COMPONENTS[name].registry == "npm" else "bin"
    return installed(name) / scripts / command


def clean_environment(home: Path, **extra: str) -> dict[str, str]:
    """Nothing of the caller's but PATH, so no real account, key or provider can be picked up."""
    (home / "tmp").mkdir(parents=True, exist_ok=True)
    return {
        "PATH": os.environ["PATH"],
        "HOME": str(home),
        "TMPDIR": str(home / "tmp"),
        "LANG": "C.UTF-8",
        "TERM": "dumb",
        "DO_NOT_TRACK": "1",
        "NO_UPDATE_NOTIFIER": "1",
        **extra,
    }


def _install_commands(component: Component, folder: Path) -> list[list[str]]:
    if component.registry == "npm":
        pinned = f"{component.package}@{component.version}"
        return [["npm", "install", "--prefix", str(folder), "--no-audit", "--no-fund", pinned]]
    return [
        ["uv", "venv", "--relocatable", "--python", sys.executable, str(folder)],
        ["uv", "pip", "install", "--python", str(folder), f"{component.package}=={component.version}"],
    ]


if __name__ == "__main__":
    for wanted in sys.argv[1:] or COMPONENTS:
        print(installed(wanted))
