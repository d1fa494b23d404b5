"""Everything that differs from one protocol to the next."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass

from proofbar.wire.errors import ErrorFormat
from proofbar.wire.models import ModelList, openai_list
from proofbar.wire.replies import ReaderFactory
from proofbar.wire.requests import RequestFormat

GREETING = "Reply with the one word OK."
_OPENAI_MODELS = ModelList(openai_list)


def _as_it_is(body: bytes, _model: str, _url: str) -> bytes:
    return body


@dataclass(frozen=True)
class Route:
    """A path that takes a chat by POST."""

    path: str
    """Below the provider's base. `{model}` stands for the model's name."""
    records: bool = True
    """False where no reply is written, as when tokens are counted."""
    envelope: str = ""
    """A field in which the body may hold a whole request."""

    @property
    def names_model(self) -> bool:
        return "{model}" in self.path

    def is_method(self, segment: str) -> bool:
        """Whether a path that ends in `segment` is this route, whatever collection holds its model."""
        _, colon, method = self.path.partition(":")
        return bool(colon) and segment.lower().endswith(f":{method.lower()}")

    def model_in(self, path: str) -> str | None:
        """The model that `path` names, which may be "". None if it is not this route."""
        found = re.fullmatch(self.path.format(model="(.+)"), path, re.IGNORECASE)
        return "".join(found.groups()) if found else None


@dataclass(frozen=True, eq=False)
class Protocol:
    name: str
    """As stored, and as the API shows it."""
    label: str
    """What most apps call this type of provider."""
    type_name: str
    """In full, for errors."""
    routes: tuple[Route, ...]
    key_headers: Callable[[str, Mapping[str, str]], dict[str, str]]
    """The headers that take a provider's key upstream, given the key and the client's own headers."""
    request: RequestFormat
    reply: ReaderFactory
    errors: ErrorFormat
    probe: Callable[[str], tuple[str, dict[str, object]]]
    """The path and body that ask a model for a one-word reply."""
    models: ModelList = _OPENAI_MODELS
    repair: Callable[[bytes, str, str], bytes] = _as_it_is
    """Adds to a body what its provider insists on, given the model and the provider's address."""
    version: str = "v1"
    """The segment of the path that its routes follow."""
    key_parameter: str = ""
    """Where a client may put its key in the query, instead of in the `client_header`."""
    alias: str = ""
    """What the other apps call it."""
    client_header: str = ""
    """A header that only this protocol's clients send."""
    native_base: str = ""
    """A pattern for the addresses at which providers speak this protocol first of all."""
    source_name: str = ""
    """The source to pick in SillyTavern. With none, it is the custom one."""
    import_loses_address: bool = False
    """Kelivo ignores the address in an import code of this type, and uses the provider's own host."""

    def shares_address_with(self, other: "Protocol") -> bool:
        """Whether a provider serves both under one base, as with OpenAI's two."""
        return self.label == other.label


def bearer(key: str, _given: Mapping[str, str]) -> dict[str, str]:
    return {"authorization": f"Bearer {key}"}
