"""The protocols that the gateway speaks."""

import re
from collections.abc import Mapping
from itertools import chain
from urllib.parse import urlsplit

from proofbar.wire.anthropic import ANTHROPIC
from proofbar.wire.gemini import GEMINI
from proofbar.wire.openai_chat import OPENAI_CHAT
from proofbar.wire.openai_responses import OPENAI_RESPONSES
from proofbar.wire.protocol import Protocol

PROTOCOLS = {protocol.name: protocol for protocol in (OPENAI_CHAT, OPENAI_RESPONSES, ANTHROPIC, GEMINI)}
VERSIONS = {protocol.version for protocol in PROTOCOLS.values()}
DEFAULT = OPENAI_CHAT
"""Nearly every app and provider speaks it."""


def protocol_of_client(headers: Mapping[str, str], version: str = "") -> Protocol:
    """For a request whose route does not tell, such as the model list."""
    by_header = (each for each in PROTOCOLS.values() if each.client_header in headers)
    by_version = (each for each in PROTOCOLS.values() if each.version == version)
    return next(chain(by_header, by_version), DEFAULT)


def protocol_at(url: str, otherwise: Protocol = DEFAULT) -> Protocol:
    """The one to use with a provider's address, since the gateway translates nothing."""
    native = (each for each in PROTOCOLS.values() if each.native_base and re.search(each.native_base, url))
    return next(native, otherwise)


def relay_base(url: str, protocol: Protocol, asked: str) -> str:
    """A relay serves each protocol under that protocol's own version. `asked` is the app's version."""
    parts = urlsplit(url)
    path = parts.path.removesuffix("/openai") if protocol is GEMINI else parts.path
    root, _, version = path.rpartition("/")
    if version not in VERSIONS:
        return url
    return parts._replace(path=f"{root}/{version if version == asked else protocol.version}").geturl()
