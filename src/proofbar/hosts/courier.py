"""Carries evidence to Proofbar and notes back. A message's text never leaves this process.

Standard library and relative imports only: this file is copied into the Hermes plugin.
"""

import json
from collections.abc import Sequence
from datetime import UTC, datetime
from http.client import HTTPException
from typing import Any, NamedTuple

from ..person.parser import PARSER_VERSION, Finding, finding_in
from ..person.reference import event_id, source_ref, speaker_ref
from .connection import Connection
from .exchange import exchange


class Message(NamedTuple):
    """`identity` is the same when a message is seen again, and differs when its words are repeated."""

    text: str
    at: datetime
    identity: str
    earlier: Sequence[str] = ("",)
    """The voices of the chat so far. A log reader keeps none, and takes a label for the start of a quote."""


class Refused(Exception):
    def __init__(self, status: int, message: str) -> None:
        super().__init__(message)
        self.status = status


class Courier:
    def __init__(self, connection: Connection, timeout: float) -> None:
        self._connection, self._timeout = connection, timeout
        self.assumed: list[dict[str, str]] = []
        """The messages reported under a name that spoke alone, and so may be a stranger's."""

    def report(self, source: str, message: Message) -> bool:
        """Whether the message held a report or a transition, and Proofbar took it."""
        if not (finding := finding_in(message.text, earlier=message.earlier)):
            return False
        if self._connection.person:
            try:
                return self._send(source, message, finding)
            except Refused as refused:
                if refused.status != 403:
                    raise
        # The owner may have linked another person, or none, since this host was connected.
        known = self._call("GET", "/api/person/source")
        self._connection = self._connection._replace(person=known["person"], source_key=known["sourceKey"])
        return bool(self._connection.person) and self._send(source, message, finding)

    def withdraw(self, assumed: list[dict[str, str]]) -> None:
        self._call("POST", "/api/person/withdrawal", {"messages": assumed})

    def note(self, told: str, lost: bool) -> tuple[str, str]:
        answer = self._call("POST", "/api/person/note", {"told": told, "lost": lost})
        return answer["text"], answer["told"]

    def _send(self, source: str, message: Message, finding: Finding) -> bool:
        key = self._connection.source_key or ""
        origin = {
            "observed_at": message.at.astimezone(UTC).isoformat(),
            "source_ref": source_ref(key, finding.words),
            "parser_version": PARSER_VERSION,
        }
        reports, transitions = (
            [
                {name: value for name, value in item._asdict().items() if value is not None} | origin
                for item in items
            ]
            for items in finding.reading
        )
        evidence: dict[str, Any] = {
            "schema_version": "humon-inline-evidence-v2",
            "user": self._connection.person,
            "event_ref": f"{source}:{event_id(key, message.identity, finding.words)}",
            "reports": reports,
            "transitions": transitions,
        }
        if any(finding.speaker):
            name, id_, group = finding.speaker
            evidence["speaker"] = {
                "name": name and speaker_ref(key, name),
                "id": id_ and speaker_ref(key, id_),
                "group": group,
            }
        self._call("POST", "/api/person/evidence", evidence)
        if finding.speaker.name and not (finding.speaker.id or finding.speaker.group):
            self.assumed.append({"name": evidence["speaker"]["name"], "sourceRef": origin["source_ref"]})
        return finding.reading.says_how

    def _call(self, method: str, path: str, body: Any = None) -> Any:
        headers = {"Authorization": f"Bearer {self._connection.key}", "Content-Type": "application/json"}
        content = b"" if body is None else json.dumps(body).encode()
        try:
            status, answered = exchange(method, self._connection.url + path, headers, content, self._timeout)
            answer = json.loads(answered)
            if status != 200:
                raise Refused(status, answer["error"]["message"])
        except OSError:
            # A bad certificate is a ValueError too, and says more as itself.
            raise
        except (HTTPException, ValueError, LookupError, TypeError) as error:
            raise ConnectionError("what answers there is not Proofbar") from error
        return answer
