"""`--share`: running a tunnel, learning its address and checking that it leads here."""

import os
import re
import subprocess
import sys
import tempfile
import threading
import time
import urllib.error
import urllib.request
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from http.client import HTTPException
from pathlib import Path

from proofbar.app import PROCESS_HEADER, PROCESS_ID
from proofbar.cli.output import say
from proofbar.cli.serving import keeper
from proofbar.cli.serving.carriers import Carrier, choose
from proofbar.refusal import Refusal

ADDRESS_SECONDS = 30.0
CONSENT_SECONDS = 600.0
CHECK_SECONDS = 45.0
_LINES_KEPT = 5
_MOST_LINE_BYTES = 4096
_CONSENT_PAGE = re.compile(r"https://login\.tailscale\.com/\S+")
# A tunnel must not see Proofbar's keys. The TUNNEL_ settings would turn a quick tunnel into the user's own.
_WITHHELD = ("PROOF_", "INNER_VOICE_", "TUNNEL_NAME", "TUNNEL_HOSTNAME", "TUNNEL_TOKEN")


class Tunnel:
    def __init__(self, carrier: Carrier, process: subprocess.Popen[bytes]) -> None:
        self.carrier = carrier
        self.url = ""
        self.ended = threading.Event()
        self._last_lines: deque[str] = deque(maxlen=_LINES_KEPT)
        self._deadline = time.monotonic() + ADDRESS_SECONDS
        threading.Thread(target=self._listen, args=(process,), daemon=True).start()

    def wait_for_address(self) -> None:
        name = self.carrier.name
        while not self.url:
            if self.ended.wait(0.05) and not self.url:
                raise self._failure(
                    f"{name} stopped before it gave an address.", f"{name} 还没给出地址就退出了。"
                )
            if time.monotonic() > self._deadline:
                raise self._failure(
                    f"{name} gave no address in time. Check this machine's internet connection, and any VPN.",
                    f"{name} 迟迟没有给出地址。请检查这台电脑的网络，以及有没有开 VPN。",
                )

    def check(self) -> str | None:
        """Why the address does not lead to this process, or None once it does."""
        deadline, pause, cause = time.monotonic() + CHECK_SECONDS, self.carrier.settling_seconds, ""
        while not self.ended.wait(pause) and (not cause or time.monotonic() < deadline):
            try:
                with urllib.request.build_opener().open(f"{self.url}/healthz", timeout=10) as answer:
                    if answer.headers[PROCESS_HEADER] == PROCESS_ID:
                        return None
                cause = "another server answers"
            except urllib.error.HTTPError as error:
                cause = f"HTTP {error.code}"
            except (OSError, HTTPException) as error:
                cause = str(getattr(error, "reason", error))
            pause = 1
        return cause or "the tunnel closed"

    def closed_early(self) -> Refusal:
        return self._failure(
            f"{self.carrier.name} stopped, so {self.url} no longer works, and Proofbar has stopped too. "
            "Your data is safe. Start it again as before.",
            f"{self.carrier.name} 退出了，{self.url} 已经打不开，Proofbar 也随之停止。"
            "数据都在，照原样重新启动即可。",
        )

    def _listen(self, process: subprocess.Popen[bytes]) -> None:
        """Reads to the end, since a program stalls once nobody reads what it prints."""
        assert process.stdout
        with process.stdout as output:
            while raw := output.readline(_MOST_LINE_BYTES):
                if line := raw.decode(errors="replace").strip():
                    self._hear(line)
        self.ended.set()

    def _hear(self, line: str) -> None:
        # Its complaints quote requests, and a query string may hold a key.
        self._last_lines.append(re.sub(r"\?\S+", "", line) if self.url else line)
        if self.url:
            return
        if address := self.carrier.address.search(line):
            self.url = address[0]
        elif page := _CONSENT_PAGE.search(line):
            self._deadline = time.monotonic() + CONSENT_SECONDS
            say(
                "Tailscale asks you to allow public addresses (Funnel). "
                f"Do so on this page, and Proofbar will carry on:\n  {page[0]}",
                "Tailscale 需要你先允许公网地址（Funnel）。"
                f"请在这个页面允许，Proofbar 会接着启动：\n  {page[0]}",
            )

    def _failure(self, en: str, zh: str) -> Refusal:
        words = "".join(f"\n  {line}" for line in list(self._last_lines))
        return Refusal(
            "unavailable", en + (words and f" It said:{words}"), zh + (words and f"它的输出：{words}")
        )


@contextmanager
def opened(name: str, target: str) -> Iterator[Tunnel]:
    """A tunnel to the URL `target`, with its address known."""
    carrier, program = choose(name)
    with tempfile.TemporaryDirectory() as scratch:
        arguments = carrier.arguments(program, target, Path(scratch))
        say(f"Opening a tunnel with {carrier.name}…", f"正在用 {carrier.name} 打开隧道……")
        process = subprocess.Popen(
            [sys.executable, "-I", keeper.__file__, program, *arguments],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            env={name: value for name, value in os.environ.items() if not name.startswith(_WITHHELD)},
            # Ctrl+C is for the server, which first lets open chats finish.
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        )
        assert process.stdin
        try:
            tunnel = Tunnel(carrier, process)
            tunnel.wait_for_address()
            yield tunnel
        finally:
            process.stdin.close()
            process.wait()
