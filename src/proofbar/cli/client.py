"""Calling a running server, found through PROOF_URL or PROOF_HOME."""

import json
import os
import urllib.error
import urllib.request
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property
from typing import Any
from urllib.parse import urlencode, urlsplit
from zoneinfo import ZoneInfo

import click

from proofbar.cli.output import failure, language, pick
from proofbar.service.addresses import is_exposed, is_private, server_base
from proofbar.service.runtime import home
from proofbar.service.runtime.settings import load_settings


class ServerError(click.ClickException):
    def __init__(self, code: str, message: str, cause: str = "") -> None:
        super().__init__(message)
        self.code = code
        self.cause = cause


class _NoRedirects(urllib.request.HTTPRedirectHandler):
    """A redirect would carry the key to wherever it points."""

    def redirect_request(self, *_args: Any, **_options: Any) -> None:
        return None


@dataclass(frozen=True)
class Client:
    url: str
    key: str = field(repr=False)
    headers: dict[str, str] = field(default_factory=dict)

    def call(self, method: str, path: str, body: Any = None) -> Any:
        """The JSON answer of `path`, such as "/api/agents"."""
        request = urllib.request.Request(
            self.url + path,
            method=method,
            data=None if body is None else json.dumps(body).encode(),
            headers={
                "Authorization": f"Bearer {self.key}",
                "Content-Type": "application/json",
                "Accept": "application/json",
                "Accept-Language": language(),
                **self.headers,
            },
        )
        # A proxy set for the internet cannot reach this machine, and should not see the key.
        proxies = urllib.request.ProxyHandler({} if is_private(urlsplit(self.url).hostname or "") else None)
        try:
            with urllib.request.build_opener(proxies, _NoRedirects).open(request, timeout=60) as answer:
                return json.loads(answer.read() or "null")
        except urllib.error.HTTPError as error:
            raise self._refusal(error) from None
        except ValueError:
            raise self._not_proofbar("no JSON") from None
        except OSError as error:
            cause = getattr(error, "reason", error)
            message = pick(
                f"No Proofbar answers at {self.url} ({cause}). "
                "Start it with `proofbar serve`, or set PROOF_URL.",
                f"连不上 {self.url} 上的 Proofbar（{cause}）。请先运行 `proofbar serve`，或设置 PROOF_URL。",
            )
            raise ServerError("unreachable", message, str(cause)) from None

    def agent(self, name: str | None) -> dict[str, Any]:
        """The agent with this name or id; with none given, the only agent."""
        query = urlencode({"name": name or "", "limit": 2}, errors="replace")
        found: list[dict[str, Any]] = self.call("GET", f"/api/agents?{query}")["items"]
        if len(found) == 1:
            return found[0]
        agents = self.call("GET", "/api/agents?limit=20")["items"]
        if not agents:
            raise failure(
                "There is no companion yet. Add one: proofbar agent add NAME",
                "还没有伙伴。请先添加：proofbar agent add 名字",
            )
        names = ", ".join(agent["name"] for agent in agents)
        lead = pick(f"No companion is called “{name}”. ", f"没有叫“{name}”的伙伴。") if name else ""
        raise click.ClickException(lead + pick(f"Name one of: {names}", f"请指定其中一位：{names}"))

    def local_time(self, iso: str, layout: str = "%m-%d %H:%M") -> str:
        """In the owner's time zone, since a rented server is often set to another."""
        return datetime.fromisoformat(iso).astimezone(self._time_zone).strftime(layout)

    @cached_property
    def _time_zone(self) -> ZoneInfo | None:
        name = self.call("GET", "/api/owner")["timeZone"]
        # What tzlocal calls a machine's zone when it cannot find its name.
        return None if name == "local" else ZoneInfo(name)

    def _refusal(self, error: urllib.error.HTTPError) -> ServerError:
        try:
            problem = json.loads(error.read())["error"]
            return ServerError(problem["code"], problem["message"])
        except (ValueError, KeyError, TypeError):
            return self._not_proofbar(f"HTTP {error.code}")

    def _not_proofbar(self, cause: str) -> ServerError:
        message = pick(
            f"What answers at {self.url} is not Proofbar ({cause}). Check PROOF_URL.",
            f"{self.url} 上回应的不是 Proofbar（{cause}）。请检查 PROOF_URL。",
        )
        return ServerError("unreachable", message, cause)


def server_url() -> str:
    if pasted := os.environ.get("PROOF_URL", "").strip():
        url = server_base(pasted)
    else:
        settings = load_settings()
        url = home.read(settings.home, home.SERVER_URL) or settings.local_url
    if is_exposed(url):
        raise failure(
            f"{url} is plain HTTP on the internet, where anyone could read the key. "
            "Use its https:// address.",
            f"{url} 是公网上的明文 HTTP，密钥会被别人看到。请改用 https:// 地址。",
        )
    return url


def owner_client() -> Client:
    settings = load_settings()
    key = settings.owner_key or home.read(settings.home, home.OWNER_KEY)
    if key is None:
        raise failure(
            f"There is no owner's key in {settings.home}. "
            "Start `proofbar serve` first, or set PROOF_OWNER_KEY. "
            "If it is lost, run: proofbar owner key",
            f"{settings.home} 里没有主人密钥。请先运行 `proofbar serve`，或设置 PROOF_OWNER_KEY。"
            "密钥丢了可以运行：proofbar owner key",
        )
    return Client(server_url(), key)


def agent_key() -> str:
    key = os.environ.get("PROOF_KEY", "").strip()
    if not key or not key.isascii():
        raise failure(
            "Set PROOF_KEY to a companion's key. To make one, run: proofbar agent key --keep",
            "请把 PROOF_KEY 设成伙伴的密钥。要生成密钥，请运行：proofbar agent key --keep",
        )
    return key
