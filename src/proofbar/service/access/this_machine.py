"""Telling a request made on this machine from one that a proxy on this machine passes on."""

from starlette.requests import HTTPConnection

from proofbar.service.addresses import is_loopback

_FORWARDING = ("forwarded", "via", "x-forwarded-", "x-real-ip", "cf-connecting-ip", "true-client-ip")


def is_from_this_machine(request: HTTPConnection) -> bool:
    # A proxy that adds no header still shows itself: nginx, left as it comes, speaks HTTP/1.0.
    forwarded = request.scope["http_version"] == "1.0" or any(
        name.startswith(_FORWARDING) for name in request.headers
    )
    peer = request.client.host if request.client else ""
    return not forwarded and is_loopback(peer) and is_loopback(request.url.hostname or "")
