"""Who is calling, and whether the way here was encrypted.

A request to the tunnel's listener, or through a platform's proxy, comes from its last forwarding hop and
never from this machine. Any other comes from the peer, or from whom a trusted proxy names.
"""

from starlette.datastructures import Headers
from starlette.responses import JSONResponse
from starlette.types import Scope

from proofbar.service.addresses import ip_of
from proofbar.service.runtime.settings import Settings

UNKNOWN = "unknown"
"""A forwarded caller with no usable address. It is never this machine."""

# It may be read in a browser or a chat app, before any language is known.
OVERHEARD = JSONResponse(
    {
        "error": {
            "code": "forbidden",
            "message": "Proofbar takes no keys or chats over plain HTTP from the internet. "
            "Use its HTTPS address. To get one, see docs/setup.md. / "
            "Proofbar 不接受来自公网的明文 HTTP，以免密钥和聊天被人看到。"
            "请改用 HTTPS 地址。还没有的话，见 docs/setup.zh.md。",
        }
    },
    403,
    media_type="application/json; charset=utf-8",
)


class Callers:
    def __init__(self, settings: Settings, tunnel: tuple[str, int] | None) -> None:
        """`tunnel` is the address of the listener that only the tunnel calls."""
        self._tunnel = tunnel
        self._trusts_last_hop = bool(settings.platform) and "trusted_proxies" not in settings.model_fields_set
        # The owner's own proxy may end TLS without saying so. A tunnel's or a platform's always says so.
        has_own_proxy = tunnel is None and not self._trusts_last_hop
        self._has_https_in_front = has_own_proxy and settings.url.startswith("https:")

    def identify(self, scope: Scope) -> None:
        """Put the real caller and scheme into `scope`, where every door reads them."""
        if self._is_forwarded(scope):
            headers = Headers(scope=scope)
            # Earlier entries are the caller's own words.
            address = ip_of(_last(headers, "x-forwarded-for"))
            scope["client"] = (UNKNOWN if address is None or address.is_loopback else str(address), 0)
            scope["scheme"] = "http" if _last(headers, "x-forwarded-proto") == "http" else "https"

    def is_overheard(self, scope: Scope) -> bool:
        """Whether this is plain HTTP from the internet."""
        if scope["scheme"] != "http":
            return False
        if self._is_forwarded(scope):
            return True
        peer = ip_of((scope.get("client") or ("",))[0])
        return not self._has_https_in_front and peer is not None and peer.is_global

    def _is_forwarded(self, scope: Scope) -> bool:
        if self._tunnel is not None and tuple(scope["server"]) == self._tunnel:
            return True
        return self._trusts_last_hop and "x-forwarded-for" in Headers(scope=scope)


def _last(headers: Headers, name: str) -> str:
    return ",".join(headers.getlist(name)).rpartition(",")[2].strip().lower()
