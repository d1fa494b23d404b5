"""Tapes of the requests that SillyTavern really sent, and a stand-in for its page that sends them again.

A tape lists each distinct message once. A request is the numbers of its messages and of its other fields.
"""

import contextlib
import json
from pathlib import Path
from unittest import mock

from proofbar.service import turns
from tests.support.bar import http_client
from tests.support.provider import PATHS
from tests.support.tavern.story import CARDS, GROUP

TAPES = Path(__file__).with_name("tapes")


def path_of(scene, setup):
    return TAPES / f"{scene}-{setup}.json"


@contextlib.contextmanager
def overheard():
    """The bodies that reach the gateway, as they come."""
    bodies, prepare = [], turns.prepare

    def listen(ctx, agent, protocol, body, *rest, **options):
        bodies.append(json.loads(body))
        return prepare(ctx, agent, protocol, body, *rest, **options)

    with mock.patch.object(turns, "prepare", listen):
        yield bodies


def written(bodies):
    parts = {}

    def number(part):
        return parts.setdefault(json.dumps(part, ensure_ascii=False), len(parts))

    requests = [
        json.dumps([number(body | {"messages": []}), *map(number, body["messages"])]) for body in bodies
    ]
    return '{"parts": [\n' + ",\n".join(parts) + '\n], "requests": [\n' + ",\n".join(requests) + "\n]}\n"


def read(path):
    tape = json.loads(path.read_text("utf-8"))
    parts = tape["parts"]
    return [parts[fields] | {"messages": [parts[at] for at in rest]} for fields, *rest in tape["requests"]]


class Playback:
    """Does what `page.Tavern` does, as far as the gateway can tell."""

    def __init__(self, bodies):
        self.bodies = iter(bodies)

    def connect(self, setup, address, key):
        self.origin, self.key, self.path = address.removesuffix("/v1"), key, PATHS[setup.protocol]

    def start_chat(self, name):
        self.speakers = len(CARDS) if name == GROUP else 1

    def say(self, text):
        return [self._send() for _ in range(self.speakers)][-1]

    def _send(self, *_):
        with http_client(self.origin, self.key) as http:
            answer = http.post(self.path, json=next(self.bodies), headers={"anthropic-version": "2023-06-01"})
        assert answer.is_success, answer.text
        if "event-stream" not in answer.headers["content-type"]:
            return "".join(_texts(answer.json()))
        events = [
            line.removeprefix("data: ") for line in answer.text.split("\n") if line.startswith("data: {")
        ]
        return "".join(text for event in events for text in _texts(json.loads(event)))

    def _in_the_page_only(self, *_):
        """It shows in the next request."""

    swipe = regenerate = carry_on = impersonate = summarize = trigger = _send
    swipe_back = edit = forget_before = _in_the_page_only


def _texts(value):
    if isinstance(value, dict):
        for name, inner in value.items():
            yield from [inner] if name in ("text", "content") and isinstance(inner, str) else _texts(inner)
    elif isinstance(value, list):
        for inner in value:
            yield from _texts(inner)
