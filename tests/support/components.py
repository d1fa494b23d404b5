"""Other people's programs: pinned, installed once outside the checkout, and run on loopback.

`python -m tests.support.components NAME…` installs them ahead of time.
"""

import contextlib
import os
import shutil
import socket
import sqlite3
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

from platformdirs import user_cache_path

CACHE = Path(os.environ.get("PROOF_TEST_CACHE") or user_cache_path("proofbar-tests"))

_UNNEEDED = Path(__file__).with_name("chat_apps") / "unneeded.txt"
_NEW_VENV = ("{python}", "-m", "venv", "{folder}")
# Each installer's commands, and how it pins a version. The last command is given the packages.
_INSTALLERS = {
    "npm": ([("npm", "install", "--prefix", "{folder}", "--no-audit", "--no-fund")], "@"),
    "pip": ([_NEW_VENV, ("{folder}/bin/pip", "install", "--quiet")], "=="),
    "uv": ([_NEW_VENV, ("uv", "pip", "install", "--quiet", "--python", "{folder}")], "=="),
    "conda": ([("micromamba", "create", "--yes", "--quiet", "-p", "{folder}", "-c", "conda-forge")], "="),
}


@dataclass(frozen=True)
class Component:
    installer: str
    package: str
    version: str
    also: tuple[str, ...] = ()
    """Further arguments for the installer."""
    python: str = ""
    """The component whose Python it needs, if ours may be too old."""


COMPONENTS = {
    "astrbot": Component("uv", "astrbot", "4.29.3", python="python"),
    "axe-core": Component("npm", "axe-core", "4.14.1"),
    "caddy": Component("conda", "caddy", "2.11.2"),
    "claude-code": Component("npm", "@anthropic-ai/claude-code", "2.1.358"),
    "codex": Component("npm", "@openai/codex", "0.177.4"),
    "conformance": Component("npm", "@modelcontextprotocol/conformance", "0.1.16"),
    "hermes": Component("uv", "hermes-agent[mcp]", "0.19.0"),
    "litellm": Component("uv", "litellm[proxy]", "1.108.22"),
    "mcp-apps": Component("npm", "@modelcontextprotocol/ext-apps", "2.2.0", ("esbuild@0.28.2",)),
    "node": Component("conda", "nodejs", "22.22.3"),
    "open-webui": Component("uv", "open-webui", "0.12.4", ("--excludes", str(_UNNEEDED))),
    # A release that accepts an upstream on loopback, and its dependencies as they then were.
    # With the newest ones, every stream gets a 500.
    "portkey": Component(
        "npm",
        "@portkey-ai/gateway",
        "1.9.8",
        ("--ignore-scripts", "@hono/node-server@1.13.8", "@hono/node-ws@1.0.8", "hono@4.7.2"),
    ),
    "python": Component("conda", "python", "3.12.15"),
    "sillytavern": Component("npm", "sillytavern", "1.19.0"),
    "transformers": Component("pip", "transformers[serving]", "5.27.1", ("torch==2.13.0",)),
    "windows-python": Component("conda", "python", "3.12.14", ("--platform", "win-64")),
}


@contextlib.contextmanager
def _one_at_a_time(name: str):
    """Test workers ask for a component at the same moment. SQLite's file lock works on every system."""
    CACHE.mkdir(parents=True, exist_ok=True)
    with contextlib.closing(sqlite3.connect(CACHE / f"{name}.lock", timeout=3600)) as lock:
        lock.execute("BEGIN EXCLUSIVE")
        yield


def installed(name: str) -> Path:
    """The component's own folder: an npm prefix, or an environment."""
    component = COMPONENTS[name]
    folder = CACHE / f"{name}-{component.version}"
    with _one_at_a_time(name):
        if not (folder / ".installed").exists():
            shutil.rmtree(folder, ignore_errors=True)
            (*first, last), pin = _INSTALLERS[component.installer]
            python = program(component.python, "python") if component.python else sys.executable
            for command in (*first, (*last, component.package + pin + component.version, *component.also)):
                tool, *arguments = (word.format(folder=folder, python=python) for word in command)
                subprocess.run([shutil.which(tool) or tool, *arguments], check=True, cwd=CACHE)
            (folder / ".installed").touch()
    return folder


def program(name: str, command: str) -> Path:
    scripts = "node_modules/.bin" if COMPONENTS[name].installer == "npm" else "bin"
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


@contextlib.contextmanager
def listening(command, port, log, env=None, patience=300, cwd=None):
    """The running process, once it accepts connections."""
    with log.open("ab") as output:
        process = subprocess.Popen(
            [str(part) for part in command],
            env=os.environ | (env or {}),
            cwd=cwd,
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
        )
    try:
        deadline = time.monotonic() + patience
        while True:
            with contextlib.suppress(OSError), socket.create_connection(("127.0.0.1", port)):
                break
            if process.poll() is not None or time.monotonic() > deadline:
                raise RuntimeError(f"{command[0]} did not start:\n{log.read_text('utf-8', 'replace')}")
            time.sleep(0.02)
        yield process
    finally:
        process.terminate()
        with contextlib.suppress(subprocess.TimeoutExpired):
            process.wait(15)
        process.kill()
        process.wait()


if __name__ == "__main__":
    for wanted in sys.argv[1:]:
        print(installed(wanted))
