"""URLs as people paste them, and which hosts are safe to reach without HTTPS."""

import ipaddress
import re
import unicodedata
from urllib.parse import SplitResult, parse_qs, urlsplit

from proofbar.refusal import Refusal

_ENDPOINT = re.compile(r"/(?:chat/completions|responses|messages|models(?:/[^:]+:\w+)?)$")
_OWN_ENDPOINT = re.compile(r"(?<!/)/(?:v1|v1beta|mcp)$")
_KEY_PARAMETERS = {"key", "apikey", "api_key", "api-key", "token", "access_token"}
_LOCAL_SUFFIXES = (".localhost", ".local", ".lan", ".home.arpa", ".internal", ".ts.net")


def is_loopback(host: str) -> bool:
    address = ip_of(host)
    return address.is_loopback if address else host == "localhost"


def is_private(host: str) -> bool:
    """This machine, a LAN, a container network or a VPN."""
    address = ip_of(host)
    return not address.is_global if address else "." not in host or host.endswith(_LOCAL_SUFFIXES)


def ip_of(host: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        return None
    return getattr(address, "ipv4_mapped", None) or address


def is_exposed(url: str) -> bool:
    """Whether what is sent to `url` would cross the internet unencrypted."""
    parts = urlsplit(url)
    return parts.scheme == "http" and not is_private(parts.hostname or "")


def is_online(url: str) -> bool:
    """Whether an app in the cloud can call `url`. Tailscale's funnels have such names too."""
    parts = urlsplit(url)
    host = parts.hostname or ""
    return parts.scheme == "https" and (host.endswith(".ts.net") or not is_private(host))


def clean_url(pasted: str, field: str = "url") -> SplitResult:
    text = unicodedata.normalize("NFKC", pasted).strip().strip("<>\"'“”`\ufeff\u200b").rstrip("。#")
    try:
        parts = urlsplit(text if "://" in text else f"//{text}")
        host, _port = parts.hostname or "", parts.port
        host.encode("idna")
    except ValueError:
        parts, host = urlsplit(""), ""
    scheme = parts.scheme or ("http" if is_private(host) else "https")
    if scheme not in ("http", "https") or not host or " " in text or not text.isprintable():
        raise Refusal(
            "invalid",
            "That is not a web address. It should look like https://api.example.com/v1.",
            "这不是一个网址。它应该像 https://api.example.com/v1 这样。",
            field=field,
        )
    if parts.username or parts.password:
        raise Refusal(
            "invalid",
            "Take the name and password out of the address, and give the key in its own field.",
            "请把网址里的用户名和密码去掉，密钥单独填写。",
            field=field,
        )
    return parts._replace(scheme=scheme, netloc=parts.netloc.lower(), fragment="")


def upstream_base(pasted: str, field: str = "upstream.url") -> str:
    """The base that an endpoint's path follows, from a URL that may already end in one."""
    parts = clean_url(pasted, field)
    # An address is stored and shown as it is, and a key never may be.
    if _KEY_PARAMETERS & parse_qs(parts.query.lower()).keys():
        raise Refusal(
            "invalid",
            "Take the key out of the address, and give it in its own field.",
            "请把网址里的密钥去掉，密钥单独填写。",
            field=field,
        )
    path = parts.path.rstrip("/")
    if endpoint := _ENDPOINT.search(path):
        query = "" if parts.query == "alt=sse" else parts.query
        return parts._replace(path=path[: endpoint.start()] or "/", query=query).geturl()
    # Gemini's and Anthropic-style bases, and bare hosts, are published without their version.
    if path.endswith("/gemini") or (not path and parts.hostname == "generativelanguage.googleapis.com"):
        path += "/v1beta"
    elif not path or path.endswith(("/anthropic", "/api")):
        path += "/v1"
    return parts._replace(path=path).geturl()


def server_base(pasted: str) -> str:
    """Proofbar's own address, from one that may be its gateway's or its MCP server's."""
    return _OWN_ENDPOINT.sub("", clean_url(pasted)._replace(query="").geturl().rstrip("/"))


def endpoint_url(base: str, path: str, query: str = "") -> str:
    """`path` (such as "/messages") under an upstream's base, with both query strings."""
    parts = urlsplit(base)
    joined = "&".join(filter(None, (parts.query, query)))
    return parts._replace(path=parts.path.rstrip("/") + path, query=joined).geturl()
