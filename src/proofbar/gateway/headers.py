"""Which headers cross the gateway, and whose key goes upstream."""

from collections.abc import Iterable, Mapping

from proofbar.refusal import Refusal
from proofbar.service.addresses import is_exposed
from proofbar.service.agents import key_in
from proofbar.store.tables.agents import Route, Upstream
from proofbar.wire.protocol import Protocol

RawHeaders = list[tuple[bytes, bytes]]

_GATEWAY_KEY = "x-proof-gateway-key"
_CREDENTIALS = frozenset({"authorization", "x-api-key", "api-key", "x-goog-api-key"})
_HOP_BY_HOP = frozenset({"connection", "keep-alive", "te", "trailer", "transfer-encoding", "upgrade"})
# The body may be decoded or edited on its way.
_ABOUT_THE_BYTES = frozenset({"content-length", "content-encoding", "content-md5", "content-digest"})
_NEVER_UPSTREAM = (
    _HOP_BY_HOP
    | _ABOUT_THE_BYTES
    | _CREDENTIALS
    | {"host", "expect", "accept-encoding", "http2-settings", "cookie", "x-csrf-token", "origin", "referer"}
    # What the owner's reverse proxy or tunnel says about the person.
    | {"forwarded", "via", "cdn-loop", "x-real-ip", "x-client-ip", "true-client-ip", "remote-user"}
    | {"remote-host", "remote-email", "cf-ray", "cf-visitor", "cf-warp-tag-id"}
)
_NEVER_UPSTREAM_PREFIXES = (
    *("x-proof-", "proxy-", "sec-fetch-", "x-forwarded-", "x-original-", "x-auth-request-"),
    *("cf-connecting-", "cf-ip", "cf-access-", "tailscale-"),
)
_NEVER_BACK = (
    _HOP_BY_HOP
    | _ABOUT_THE_BYTES
    # These would speak for Proofbar's own origin.
    | {"date", "set-cookie", "alt-svc", "strict-transport-security", "clear-site-data", "report-to", "nel"}
)
_NEVER_BACK_PREFIXES = ("access-control-", "proxy-", "cross-origin-", "x-accel-")
# Any page may call, since only a key opens the gateway and never a cookie.
CORS: RawHeaders = [(b"access-control-allow-origin", b"*"), (b"access-control-expose-headers", b"*")]


def agent_key(headers: Mapping[str, str]) -> str | None:
    others = (headers[name].strip() for name in sorted(_CREDENTIALS - {"authorization"}) if name in headers)
    return headers.get(_GATEWAY_KEY, "").strip() or key_in(headers) or next(others, None)


def passed_upstream(headers: Mapping[str, str]) -> dict[str, str]:
    hop = _named_in(headers.get("connection", ""))
    return {
        name: value
        for name, value in headers.items()
        if not (name in _NEVER_UPSTREAM or name in hop or name.startswith(_NEVER_UPSTREAM_PREFIXES))
    }


def _own_credentials(headers: Mapping[str, str]) -> dict[str, str]:
    key, names = agent_key(headers) or "", _CREDENTIALS & headers.keys() if _GATEWAY_KEY in headers else ()
    return {name: headers[name] for name in names if key not in headers[name]}


def credentials(
    headers: Mapping[str, str], stored: str | None, upstream: Upstream, protocol: Protocol
) -> dict[str, str]:
    """The client's own if it brought some beside the agent's key, else the stored one. Never the agent's."""
    if stored == agent_key(headers):
        raise Refusal(
            "bad_request",
            "The saved key is this companion's own, so requests would loop. Give the provider's key.",
            "服务商密钥填成了这位伙伴自己的密钥，请求会绕回来。请填写模型服务商的密钥。",
        )
    # The client's own key is for the main provider, and must not reach another.
    if not isinstance(upstream, Route) and (own := _own_credentials(headers)):
        if is_exposed(upstream.url):
            raise Refusal(
                "bad_request",
                "The provider is plain HTTP on the internet, where anyone could read your key. Use https://.",
                "服务商地址是公网上的明文 HTTP，密钥会被别人看到。请改用 https://。",
            )
        return own
    return protocol.key_headers(stored, headers) if stored else {}


def passed_back(headers: Iterable[tuple[bytes, bytes]]) -> RawHeaders:
    named = [(name.decode("latin-1").lower(), value) for name, value in headers]
    hop = _named_in(",".join(value.decode("latin-1") for name, value in named if name == "connection"))
    return [
        (name.encode("latin-1"), value)
        for name, value in named
        if not (name in _NEVER_BACK or name in hop or name.startswith(_NEVER_BACK_PREFIXES))
    ]


def preflight(headers: Mapping[str, str]) -> RawHeaders:
    return [
        (b"access-control-allow-methods", b"GET, POST, PUT, PATCH, DELETE"),
        # A wildcard would not cover Authorization.
        (b"access-control-allow-headers", headers.get("access-control-request-headers", "").encode()),
        (b"access-control-allow-private-network", b"true"),
        (b"access-control-max-age", b"7200"),
    ]


def _named_in(connection: str) -> list[str]:
    return connection.lower().replace(",", " ").split()
