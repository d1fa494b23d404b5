"""Which requests carry a chat."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import dropwhile
from urllib.parse import quote, unquote

from starlette.types import Scope

from proofbar.refusal import Refusal
from proofbar.wire.protocol import Protocol

# Each path's protocol, and whether a request to it is a turn to record.
_CHATS: Mapping[str, tuple[Protocol, bool]] = {
    "/chat/completions": ("chat", True),
    "/responses": ("responses", True),
    "/responses/compact": ("responses", False),
    "/responses/input_tokens": ("responses", False),
    "/messages": ("messages", True),
    "/messages/count_tokens": ("messages", False),
}
_AS_THEY_CAME = "%/?:@!$&'()*+,;=[]{}|^"


@dataclass(frozen=True, slots=True)
class Route:
    path: str
    """Below the upstream's base, percent-encoded."""
    query: str
    quiet: bool
    protocol: Protocol | None = None
    """None for a plain relay."""
    records: bool = False


def route_of(scope: Scope) -> Route:
    """Every spelling of a chat's path is that chat: relayed plainly, it would show hidden turns."""
    segments = _segments(quote(scope["raw_path"], _AS_THEY_CAME))[len(_segments(scope["root_path"])) :]
    quiet = unquote(segments[0]) == "quiet"
    # An app that adds its own /v1 to a base that has one sends it twice.
    segments = list(dropwhile(lambda segment: unquote(segment) == "v1", segments[quiet:]))
    path, query = "/" + "/".join(segments), quote(scope["query_string"], _AS_THEY_CAME)
    plain = _segments(unquote(path).replace("\\", "/").lower())
    if "." in plain or ".." in plain:
        raise Refusal("not_found", "A path cannot hold “.” or “..”.", "路径里不能有“.”或“..”。")
    known = "/" + "/".join(plain).strip()
    if known in _CHATS and scope["method"] == "POST":
        return Route(known, query, quiet, *_CHATS[known])
    return Route(path, query, quiet)


def _segments(path: str) -> list[str]:
    return [segment for segment in path.split("/") if segment]
