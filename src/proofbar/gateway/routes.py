"""Where a request is going, however the app has put its address together."""

import re
from dataclasses import dataclass
from urllib.parse import quote, unquote

from starlette.types import Scope

from proofbar.gateway.headers import agent_key
from proofbar.refusal import Refusal
from proofbar.wire.protocol import Protocol, Route
from proofbar.wire.registry import DEFAULT, PROTOCOLS, VERSIONS, protocol_of_client

MODELS = "/models"

_AS_THEY_CAME = "%/?:@!$&'()*+,;=[]{}|^"
_CHATS = [(protocol, route) for protocol in PROTOCOLS.values() for route in protocol.routes]
_FIRST_SEGMENTS = {"quiet", *VERSIONS, *(route.path.split("/")[1] for _, route in _CHATS)}
_VERSION = "|".join(sorted(VERSIONS, reverse=True))
# An app adds its own version and endpoint to a base that may already have them.
_VERSIONS = re.compile(rf"(?:/(?:{_VERSION})(?:/openai)?(?=/|$))*", re.IGNORECASE)
_ENDPOINTS = re.compile(
    "(?:{})+".format(
        "|".join([f"/(?:{_VERSION})", *(route.path.format(model="[^:]+") for _, route in _CHATS)])
    ),
    re.IGNORECASE,
)
_MOST_SEGMENTS = 16


@dataclass(frozen=True, slots=True)
class Target:
    path: str
    """Below the upstream's base, percent-encoded."""
    quiet: bool
    version: str
    """As the app sent it, if it did."""
    protocol: Protocol
    chat: Route | None = None
    """None for a plain relay."""
    model: str = ""
    """Where the path names one."""


def is_for_gateway(path: str) -> bool:
    return path[1:].partition("/")[0] in _FIRST_SEGMENTS or path.endswith(DEFAULT.routes[0].path)


def target_of(scope: Scope, headers: dict[str, str]) -> Target:
    """Every spelling of a chat's path is that chat: relayed plainly, it would show hidden turns."""
    segments = _segments(quote(scope["raw_path"], _AS_THEY_CAME))[len(_segments(scope["root_path"])) :]
    quiet = unquote(segments[0]) == "quiet"
    whole = "".join(f"/{segment}" for segment in segments[quiet:])
    path = _VERSIONS.sub("", whole, count=1)
    plain = _segments(unquote(path).replace("\\", "/").strip())
    if "." in plain or ".." in plain:
        raise Refusal("not_found", "A path cannot hold “.” or “..”.", "路径里不能有“.”或“..”。")
    # The version that the app put last tells its protocol where its headers do not.
    version = whole.removesuffix(path).rpartition("/")[2]
    client = protocol_of_client(headers, version)
    if not plain:
        raise Refusal(
            "not_found",
            "This is Proofbar's base address. If your app wants the whole endpoint, "
            "end it in /v1/chat/completions.",
            "这是 Proofbar 的基础地址。如果应用要的是完整的接口地址，请以 /v1/chat/completions 结尾。",
        )
    for start in range(min(len(plain), _MOST_SEGMENTS)):
        ahead, rest = "".join(f"/{each}" for each in plain[:start]), "/" + "/".join(plain[start:])
        if ahead and not _ENDPOINTS.fullmatch(ahead) and rest.lower() != DEFAULT.routes[0].path:
            continue
        if rest == MODELS:
            return Target(rest, quiet, version, client)
        for protocol, chat in _CHATS if scope["method"] == "POST" else ():
            if (model := chat.model_in(rest)) is not None:
                return Target(chat.path.format(model=quote(model)), quiet, version, protocol, chat, model)
    # Tuned models and Vertex's stand at other paths, which go upstream as they came.
    for protocol, chat in _CHATS if scope["method"] == "POST" else ():
        if chat.is_method(plain[-1]):
            return Target(path, quiet, version, protocol, chat, plain[-1].rpartition(":")[0])
    named = "/".join(plain[1:]).partition(":")[0] if path.startswith(f"{MODELS}/") else ""
    return Target(path, quiet, version, client, model=named)


def take_key_from_query(scope: Scope, headers: dict[str, str]) -> str:
    """The query that goes upstream. A key in it moves to its protocol's header, and is handled there."""
    parameters = quote(scope["query_string"], _AS_THEY_CAME).split("&")
    for protocol in PROTOCOLS.values():
        for given in list(parameters) if protocol.key_parameter else ():
            name, _, key = given.partition("=")
            if unquote(name).lower() == protocol.key_parameter:
                parameters.remove(given)
                headers.setdefault(protocol.client_header, "".join(unquote(key).split()))
    # An app may repeat the agent's key under another name.
    if own_key := agent_key(headers):
        parameters = [given for given in parameters if own_key not in unquote(given)]
    # The server writes its access log from the scope.
    scope["query_string"] = "&".join(parameters).encode()
    return "&".join(parameters)


def _segments(path: str) -> list[str]:
    return [segment for segment in path.split("/") if segment]
