"""Reaching an agent's provider."""

import asyncio
import json
import time
import urllib.request
from collections.abc import AsyncIterable, Iterable
from functools import lru_cache
from typing import Any

import aiohttp
from yarl import URL

from proofbar.refusal import Refusal
from proofbar.service.addresses import endpoint_url, is_private
from proofbar.service.runtime.context import Context
from proofbar.service.upstream import failures
from proofbar.store.tables.agents import Route, Upstream
from proofbar.wire.errors import reason_in, without_key
from proofbar.wire.protocol import Protocol

CONNECT_SECONDS = 20
TRIAL_SECONDS = 30
MOST_ANSWER_BYTES = 64 << 20
_PROXY_SECONDS = 5
_REDIRECTS = (301, 302, 303, 307, 308)
NO_ROUTE = (404, 405)


class Connections:
    """Connections to providers, with none of a browser's habits: no cookies, redirects or retries."""

    def __init__(self) -> None:
        # aiohttp's own reading of these costs two thread hops a request, and brings in .netrc.
        self._proxies, self._proxies_at = urllib.request.getproxies(), time.monotonic()
        self._session = aiohttp.ClientSession(
            connector=aiohttp.TCPConnector(limit=0),
            timeout=aiohttp.ClientTimeout(total=None, connect=CONNECT_SECONDS),
            cookie_jar=aiohttp.DummyCookieJar(),
            # A compressor holds a stream's small events back.
            headers={"Accept-Encoding": "identity"},
            skip_auto_headers=("Accept", "Content-Type", "User-Agent"),
            middlewares=(_only_once,),
            read_bufsize=1 << 16,
            max_field_size=1 << 16,
        )

    async def close(self) -> None:
        await self._session.close()

    async def send(
        self, method: str, url: URL, headers: Iterable[tuple[str, str]], body: bytes | AsyncIterable[bytes]
    ) -> aiohttp.ClientResponse:
        """The start of the answer, which the caller must release."""
        # A desktop's system proxy is switched on and off while Proofbar runs.
        if time.monotonic() - self._proxies_at > _PROXY_SECONDS:
            self._proxies, self._proxies_at = urllib.request.getproxies(), time.monotonic()
        proxy = proxy_for(url, self._proxies)
        return await self._session.request(
            method, url, headers=list(headers), data=body or None, proxy=proxy, allow_redirects=False
        )


async def _only_once(
    request: aiohttp.ClientRequest, handler: aiohttp.ClientHandlerType
) -> aiohttp.ClientResponse:
    """aiohttp would repeat some requests on seeing one of its own errors."""
    try:
        return await handler(request)
    except (aiohttp.ClientError, OSError) as error:
        raise failures.broken(request.url, error) from None


def proxy_for(url: URL, proxies: dict[str, str]) -> str | None:
    """A local or LAN model is always reached directly."""
    proxy = proxies.get(url.scheme)
    if not proxy or is_private(url.host or ""):
        return None
    if urllib.request.proxy_bypass_environment(f"{url.host}:{url.port}", proxies):  # type: ignore[attr-defined]
        return None
    if proxy.lower().startswith("socks"):
        raise Refusal(
            "upstream_failed",
            "SOCKS proxies are not supported. Set HTTPS_PROXY to the proxy's HTTP port: http://127.0.0.1:7890",
            "不支持 SOCKS 代理。请把 HTTPS_PROXY 设成代理的 HTTP 端口，例如 http://127.0.0.1:7890",
        )
    return proxy if "://" in proxy else f"http://{proxy}"


def url_of(upstream: Upstream, path: str, query: str = "") -> URL:
    """`path` and `query` are already percent-encoded, and stay exactly as they are."""
    return _url(upstream.url, path, query)


@lru_cache(maxsize=64)
def _url(base: str, path: str, query: str) -> URL:
    return URL(endpoint_url(str(URL(base)), path, query), encoded=True)


def stored_key(ctx: Context, upstream: Upstream) -> str | None:
    return ctx.vault.unseal_key(upstream.sealed_key) if upstream.sealed_key else None


def refuse_redirect(answer: aiohttp.ClientResponse) -> None:
    # A client that was handed the redirect would follow it with its key and its uncut history.
    if answer.status in _REDIRECTS:
        raise failures.redirected(answer.url, answer.headers.get("location", ""))


async def ask(
    ctx: Context,
    upstream: Upstream,
    protocol: Protocol,
    path: str,
    body: object,
    seconds: float = TRIAL_SECONDS,
) -> tuple[int, Any]:
    """A request of Proofbar's own: the status, and the answer as JSON."""
    url, key = url_of(upstream, path, "" if body else protocol.models.whole_query), stored_key(ctx, upstream)
    headers = {"content-type": "application/json", "user-agent": "proofbar"}
    # As for an app that sends a bearer, which is all that some relays take.
    headers |= protocol.key_headers(key, {"authorization": ""}) if key else {}
    connections, content = Connections(), bytearray()
    try:
        async with asyncio.timeout(seconds):
            method, data = ("POST", json.dumps(body).encode()) if body else ("GET", b"")
            async with await connections.send(method, url, headers.items(), data) as answer:
                refuse_redirect(answer)
                async for chunk in answer.content.iter_any():
                    content += chunk
                    if len(content) > MOST_ANSWER_BYTES:
                        raise failures.too_long(url, MOST_ANSWER_BYTES)
    except aiohttp.ClientError as error:
        raise failures.broken(url, error) from None
    except TimeoutError:
        raise failures.silent(url, seconds) from None
    finally:
        await connections.close()
    text = without_key(bytes(content), key)
    try:
        return answer.status, json.loads(text)
    except (ValueError, RecursionError):
        if answer.status < 400 or answer.content_type == "text/html":
            raise failures.not_an_api(url, answer.status) from None
        return answer.status, {"error": text.decode(errors="replace")}


def failure_in(upstream: Upstream, status: int, answer: Any) -> Refusal:
    said = reason_in(answer)[:300].encode(errors="replace").decode()
    host, field = (
        URL(upstream.url).host_port_subcomponent,
        None if isinstance(upstream, Route) else "upstream.key",
    )
    # Google refuses a key with a 400.
    if status in (401, 403) or (status == 400 and "API key" in said):
        return Refusal(
            "upstream_failed",
            f"{host} refused the key (HTTP {status}): {said}",
            f"{host} 不接受这个密钥（HTTP {status}）：{said}",
            field=field,
        )
    return Refusal(
        "upstream_failed",
        f"{host} answered with an error, HTTP {status}: {said}",
        f"{host} 返回了错误，HTTP {status}：{said}",
    )
