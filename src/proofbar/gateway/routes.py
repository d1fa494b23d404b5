"""Which requests carry a chat."""

from dataclasses import dataclass
from itertools import dropwhile
from urllib.parse import quote, unquote

from starlette.types import Scope

from proofbar.refusal import Refusal
from proofbar.wire.protocol import Protocol
from proofbar.wire.registry import PROTOCOLS

_AS_THEY_CAME = "%/?:@!$&'()*+,;=[]{}|^"


@dataclass(frozen=True, slots=True)
class Target:
    path: str
    """Below the upstream's base, percent-encoded."""
    query: str
    quiet: bool
    protocol: Protocol | None = None
    """None for a plain relay."""
    records: bool = False


def target_of(scope: Scope) -> Target:
    """Every spelling of a chat's path is that chat: relayed plainly, it would show hidden turns."""
    segments = _segments(quote(scope["raw_path"], _AS_THEY_CAME))[len(_segments(scope["root_path"])) :]
    quiet = unquote(segments[0]) == "quiet"
    # An app that adds its own /v1 to a base that has one sends it twice.
    segments = list(dropwhile(lambda segment: unquote(segment) == "v1", segments[quiet:]))
    path, query = "/" + "/".join(segments), quote(scope["query_string"], _AS_THEY_CAME)
    plain = _segments(unquote(path).replace("\\", "/"))
    if "." in plain or ".." in plain:
        raise Refusal("not_found", "A path cannot hold “.” or “..”.", "路径里不能有“.”或“..”。")
    for protocol in PROTOCOLS.values() if scope["method"] == "POST" else ():
        for chat in protocol.routes:
            if (model := chat.model_in("/" + "/".join(plain).strip())) is not None:
                return Target(chat.path.format(model=quote(model)), query, quiet, protocol, chat.records)
    return Target(path, query, quiet)


def _segments(path: str) -> list[str]:
    return [segment for segment in path.split("/") if segment]
