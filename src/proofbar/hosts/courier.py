"""Carries evidence to Proofbar and notes back. A message's text never leaves this process.

Standard library and relative imports only: this file is copied into the Hermes plugin.
"""

import http.client
import json
from datetime import UTC, datetime
from typing import Any, NamedTuple
from urllib.parse import urlsplit

from ..person.parser import PARSER_VERSION, Reading, parse
from ..person.reference import event_id, source_ref
from .link import Link

_MOST_ANSWER_BYTES = 1 << 16


class Message(NamedTuple):
    """`identity` is the same whenever the same message is seen again, and differs for a repeat of its words."""

    text: str
    at: datetime
    identity: str


class Refused(Exception):
    def __init__(self, status: int, message: str) -> None:
        super().__init__(message)
        self.status = status


class Courier:
    """One connection. It follows no redirect and uses no proxy, so the key goes nowhere else."""

    def __init__(self, link: Link, patience: float, language: str = "en") -> None:
        self._link, self._language = link, language
        address = urlsplit(link.url)
        kind = http.client.HTTPSConnection if address.scheme == "https" else http.client.HTTPConnection
        self._connection, self._base = kind(address.netloc, timeout=patience), address.path

    def close(self) -> None:
        self._connection.close()

    def report(self, source: str, message: Message) -> bool:
        """Whether the message held evidence and Proofbar took it."""
        if not (reading := parse(message.text)):
            return False
        if self._link.person:
            try:
                return self._send(source, message, reading)
            except Refused as refused:
                if refused.status != 403:
                    raise
        # The owner may have linked another person, or none, since this host was connected.
        known = self._call("GET", "/api/person/source")
        self._link = self._link._replace(person=known["person"], source_key=known["sourceKey"])
        return bool(self._link.person) and self._send(source, message, reading)

    def note(self, told: str, lost: bool) -> tuple[str, str]:
        answer = self._call("POST", "/api/person/note", {"told": told, "lost": lost})
        return answer["text"], answer["told"]

    def _send(self, source: str, message: Message, reading: Reading) -> bool:
        key = self._link.source_key or ""
        origin = {
            "observed_at": message.at.astimezone(UTC).isoformat(),
            "source_ref": source_ref(key, message.text),
            "parser_version": PARSER_VERSION,
        }
        reports, transitions = (
            [
                {name: value for name, value in item._asdict().items() if value is not None} | origin
                for item in items
            ]
            for items in (reading.reports, reading.transitions)
        )
        evidence = {
            "schema_version": "humon-inline-evidence-v2",
            "user": self._link.person,
            "event_ref": f"{source}:{event_id(key, message.identity, message.text)}",
            "reports": reports,
            "transitions": transitions,
        }
        self._call("POST", "/api/person/evidence", evidence)
        return True

    def _call(self, method: str, path: str, body: Any = None) -> Any:
        headers = {
            "Authorization": f"Bearer {self._link.key}",
            "Content-Type": "application/json",
            "Accept-Language": self._language,
        }
        try:
            self._connection.request(method, self._base + path, body and json.dumps(body).encode(), headers)
            response = self._connection.getresponse()
            answer = json.loads(response.read(_MOST_ANSWER_BYTES))
            if response.status != 200:
                raise Refused(response.status, answer["error"]["message"])
        except (http.client.HTTPException, ValueError, LookupError, TypeError) as error:
            raise ConnectionError("what answers there is not Proofbar") from error
        return answer
