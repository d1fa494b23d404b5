"""Claude Code, Codex and Hermes, each in a throw-away home, talking to one model address on loopback."""

import json
import re
import socketserver
import subprocess
import threading
import time

from tests.support.components import COMPONENTS, clean_environment, program


class DeadEnd(socketserver.ThreadingTCPServer):
    """A proxy that refuses everything, so that a host's own calls home never leave the machine."""

    daemon_threads = True

    class Refusing(socketserver.StreamRequestHandler):
        def handle(self):
            self.server.refused.append(self.rfile.readline().decode(errors="replace").strip())
            self.wfile.write(b"HTTP/1.1 403 Forbidden\r\nContent-Length: 0\r\nConnection: close\r\n\r\n")

    def __init__(self):
        super().__init__(("127.0.0.1", 0), self.Refusing)
        self.refused = []
        threading.Thread(target=self.serve_forever, args=(0.05,), daemon=True).start()

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()


class Host:
    """`origin` has no /v1. `say` runs one turn of the same chat and gives what the program printed."""

    def __init__(self, home, origin, key):
        self.home, self.work = home, home / "work"
        self.work.mkdir(parents=True)
        self.folder = home / self.folder_name
        self.folder.mkdir()
        self.dead_end = DeadEnd()
        proxy = f"http://127.0.0.1:{self.dead_end.server_address[1]}"
        proxies = dict.fromkeys(("http_proxy", "https_proxy", "all_proxy"), proxy) | {
            "no_proxy": "127.0.0.1,localhost"
        }
        self.env = clean_environment(
            home, **proxies, **{name.upper(): value for name, value in proxies.items()}
        )
        self.started, self.session = False, ""
        self.set_up(origin, key)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.dead_end.__exit__()

    def run(self, *arguments, command=None):
        done = subprocess.run(
            [program(self.name, command or self.command), *arguments],
            env=self.env,
            cwd=self.work,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            timeout=180,
        )
        assert done.returncode == 0, done.stdout + done.stderr
        # "The latest chat" may be a sub-agent's.
        if named := re.search(r"^session[ _]id: (\S+)", done.stderr, re.MULTILINE):
            self.session = named[1]
        return done.stdout

    def say(self, text, *options):
        printed = self.run(*self.turn(text, options))
        self.started = True
        return printed


class ClaudeCode(Host):
    name, command, folder_name = "claude-code", "claude", ".claude"

    def set_up(self, origin, key):
        self.env |= {
            "ANTHROPIC_BASE_URL": origin,
            "ANTHROPIC_AUTH_TOKEN": key,
            "CLAUDE_CODE_AUTO_COMPACT_WINDOW": "200000",
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
            "CLAUDE_CODE_MAX_RETRIES": "0",
            "DISABLE_AUTOUPDATER": "1",
            "DISABLE_TELEMETRY": "1",
            "DISABLE_ERROR_REPORTING": "1",
        }

    def turn(self, text, options):
        return ["-p", text, *["--continue"] * self.started, *options]


class Codex(Host):
    name, command, folder_name = "codex", "codex", ".codex"

    def set_up(self, origin, key):
        settings = f"""\
model = "mock-model"
model_provider = "mock"
check_for_update_on_startup = false
analytics = {{ enabled = false }}
feedback = {{ enabled = false }}
features = {{ apps = false, plugins = false, daemon_auto_start = false, daemon_updates = false }}

[model_providers.mock]
name = "Mock"
base_url = "{origin}/v1"
experimental_bearer_token = "{key}"
request_max_retries = 0
stream_max_retries = 0
"""
        (self.folder / "config.toml").write_text(settings, "utf-8")

    def turn(self, text, options):
        return ["exec", "--skip-git-repo-check", *options, *["resume", self.session] * self.started, text]


class Hermes(Host):
    name, command, folder_name = "hermes", "hermes", ".hermes"

    def set_up(self, origin, key):
        model = {"provider": "custom", "default": "mock-model", "base_url": f"{origin}/v1", "api_key": key}
        settings = {
            "model": model | {"context_length": 128_000},
            "compression": {"protect_last_n": 2},
            "model_catalog": {"enabled": False},
            "security": {"tirith_enabled": False, "allow_lazy_installs": False},
        }
        lines = (
            f"{name}:\n" + "".join(f"  {k}: {json.dumps(v)}\n" for k, v in part.items())
            for name, part in settings.items()
        )
        (self.folder / "config.yaml").write_text("".join(lines), "utf-8")
        # It has no switch for its update check, but trusts a recent result.
        checked = {"ts": time.time(), "behind": 0, "rev": None, "ver": COMPONENTS["hermes"].version}
        (self.folder / ".update_check").write_text(json.dumps(checked), "utf-8")

    def turn(self, text, options):
        return ["chat", "--quiet", "--query", text, *["--resume", self.session] * self.started, *options]


HOSTS = {host.name: host for host in (ClaudeCode, Codex, Hermes)}
