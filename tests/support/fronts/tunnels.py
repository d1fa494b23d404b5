"""A machine on which `tailscale` or `cloudflared` is installed."""

import json
import shlex
import sys
from pathlib import Path

from tests.support.fronts.edge import Edge

HOSTS = {"tailscale": "laptop.tail1234.ts.net", "cloudflared": "four-random-plain-words.trycloudflare.com"}
_PROGRAM = Path(__file__).with_name("tunnel_program.py")


class Tunnels(Edge):
    def __init__(self, folder, *installed, **script):
        """The first of `installed` is the one that has an edge."""
        self.folder, name = folder / "tunnels", next(iter(installed), "tailscale")
        self.folder.mkdir()
        super().__init__(self.folder, HOSTS[name], lambda: self.target, holds_gets=name == "cloudflared")
        (self.folder / "script.json").write_text(json.dumps({"host": self.host} | script))
        for each in installed:
            # Without `exec`, as the wrapper on a Mac is.
            words = shlex.join([sys.executable, "-I", str(_PROGRAM), str(self.folder), each])
            (self.folder / each).write_text(f'#!/bin/sh\n{words} "$@"\n')
            (self.folder / each).chmod(0o755)

    @property
    def env(self):
        """No real tunnel program can be found, and no real address reached."""
        proxies = {"https_proxy": self.proxy, "HTTPS_PROXY": self.proxy, "no_proxy": "", "NO_PROXY": ""}
        return {"PATH": str(self.folder), "SSL_CERT_FILE": str(self.certificate)} | proxies

    @property
    def target(self):
        return (self.folder / "target").read_text()

    @property
    def calls(self):
        return [json.loads(line) for line in (self.folder / "calls").read_text().splitlines()]

    @property
    def pid(self):
        return int((self.folder / "pid").read_text())

    def is_running(self):
        """A zombie has ended, though nobody has collected it."""
        try:
            return "zombie" not in Path(f"/proc/{self.pid}/status").read_text()
        except (FileNotFoundError, ProcessLookupError):
            return False
