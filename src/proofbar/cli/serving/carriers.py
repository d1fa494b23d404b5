"""The programs that can carry `--share`'s tunnel, and what differs between them."""

import json
import os
import re
import shutil
import subprocess
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from proofbar.refusal import Refusal
from proofbar.text import Text

_FUNNEL_PORTS = ("443", "8443", "10000")
_ASKING_SECONDS = 20


@dataclass(frozen=True)
class Carrier:
    name: str
    other_places: tuple[str, ...]
    """Where its installers put it, which a terminal's PATH may not include."""
    arguments: Callable[[str, str, Path], list[str]]
    """From the program's path, the URL to forward to, and a scratch folder."""
    address: re.Pattern[str]
    """Finds the public address in what it prints."""
    settling_seconds: float
    """A new name that is looked up too early is remembered as missing."""
    how_to_get: Text
    terms: Text
    """Whether the address lasts, and who can read the chats."""

    def find(self) -> str | None:
        return next(
            filter(None, map(shutil.which, (self.name, *map(os.path.expandvars, self.other_places)))), None
        )


def _funnel(program: str, target: str, _scratch: Path) -> list[str]:
    """Without --bg, Tailscale saves nothing, and drops the funnel when the command ends."""
    status, complaint = _ask(program, "status", "--json")
    if (state := status.get("BackendState")) != "Running":
        cause = state or complaint
        raise Refusal(
            "unavailable",
            f"Tailscale is not signed in, or not connected ({cause}). Open its app and sign in, or run "
            "`tailscale up`, then try again. To do without it: proofbar serve --share cloudflared",
            f"Tailscale 还没有登录，或者没有连上（{cause}）。请打开它的应用登录，或运行 `tailscale up`，"
            "然后再试。不想用它的话：proofbar serve --share cloudflared",
        )
    # A funnel on a port that the user already serves would replace that service, or publish it.
    served, _ = _ask(program, "serve", "status", "--json")
    taken = {
        port
        for each in (served, *(served.get("Foreground") or {}).values())
        for port in each.get("TCP") or ()
    }
    if (port := next((port for port in _FUNNEL_PORTS if port not in taken), None)) is None:
        raise Refusal(
            "conflict",
            "Your Tailscale already uses all three ports that a funnel can have (443, 8443 and 10000). "
            "Free one (see `tailscale serve status`), or run: proofbar serve --share cloudflared",
            "Funnel 能用的三个端口（443、8443 和 10000）都已被你的 Tailscale 占用。"
            "请腾出一个（见 `tailscale serve status`），或者运行：proofbar serve --share cloudflared",
        )
    return ["funnel", f"--https={port}", target]


def _ask(*command: str) -> tuple[dict[str, Any], str]:
    """The JSON object that a command prints. Failing that, its complaint."""
    try:
        done = subprocess.run(
            command, stdin=subprocess.DEVNULL, capture_output=True, timeout=_ASKING_SECONDS, check=False
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        return {}, str(error)
    try:
        return dict(json.loads(done.stdout)), ""
    except (ValueError, TypeError):
        return {}, (done.stderr or done.stdout).decode(errors="replace").strip().partition("\n")[0]


def _quick_tunnel(_program: str, target: str, scratch: Path) -> list[str]:
    # Without a file of its own it would read the user's, and publish the services listed there.
    config = scratch / "cloudflared.yml"
    config.write_text("no-autoupdate: true\n", encoding="utf-8")
    return ["tunnel", "--config", str(config), "--no-autoupdate", "--url", target]


CARRIERS = (
    Carrier(
        "tailscale",
        ("/Applications/Tailscale.app/Contents/MacOS/Tailscale", "${ProgramFiles}/Tailscale/tailscale.exe"),
        _funnel,
        re.compile(r"https://[\w.-]+\.ts\.net(?::\d+)?(?![\w.-])"),
        0,
        Text(
            "Tailscale gives an address that stays the same, and needs a free account: "
            "https://tailscale.com/download",
            "Tailscale 的地址固定不变，需要注册一个免费账号：https://tailscale.com/download",
        ),
        Text(
            "The address stays the same. The first time, it can take ten minutes to work from outside.\n"
            "Chats stay encrypted all the way to this machine, so Tailscale cannot read them.",
            "这个地址固定不变。第一次使用时，外面可能要等十分钟才能打开。\n"
            "聊天内容一直加密到这台电脑，Tailscale 看不到。",
        ),
    ),
    Carrier(
        "cloudflared",
        ("${ProgramFiles(x86)}/cloudflared/cloudflared.exe",),
        _quick_tunnel,
        # Its errors name api.trycloudflare.com.
        re.compile(r"https://(?!api\.)[\w-]+\.trycloudflare\.com(?![\w.-])"),
        3,
        Text(
            "cloudflared needs no account, but its address changes at every start:\n"
            "    Windows  winget install Cloudflare.cloudflared\n"
            "    macOS    brew install cloudflared\n"
            "    Others   https://github.com/cloudflare/cloudflared/releases",
            "cloudflared 不用注册，但每次启动地址都会变：\n"
            "    Windows  winget install Cloudflare.cloudflared\n"
            "    macOS    brew install cloudflared\n"
            "    其他     https://github.com/cloudflare/cloudflared/releases",
        ),
        Text(
            "The address changes at every start. Each time, sign in again and give your apps the new one.\n"
            "Cloudflare can read your chats and keys as they pass. With Tailscale, neither is so.",
            "这个地址每次启动都会变，变了就要重新登录，并把新地址填进各个应用。\n"
            "聊天内容和密钥会经过 Cloudflare，它能看到。用 Tailscale 就没有这两个问题。",
        ),
    ),
)


def choose(name: str) -> tuple[Carrier, str]:
    """The named carrier, or else the first that is installed, with its program's path."""
    candidates = [carrier for carrier in CARRIERS if name in ("", carrier.name)]
    if not candidates:
        raise Refusal(
            "invalid",
            f"--share takes tailscale or cloudflared, and not “{name}”.",
            f"--share 后面只能写 tailscale 或 cloudflared，不能是“{name}”。",
        )
    for carrier in candidates:
        if program := carrier.find():
            return carrier, program
    en, zh = ("".join(f"\n  {each.how_to_get[language]}" for each in candidates) for language in (0, 1))
    raise Refusal(
        "not_found",
        f"--share needs a tunnel program. Install one, open a new terminal, and try again.{en}",
        f"--share 需要一个隧道程序。装好一个之后，新开一个终端再试。{zh}",
    )
