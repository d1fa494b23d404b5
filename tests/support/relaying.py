"""Plain HTTP against the gateway, for what an SDK would not send or would hide."""

import contextlib
import json
import time

import httpx

from tests.support.provider import PATHS


def chat_body(protocol="chat", streamed=False, text="Hello", **fields):
    if protocol == "gemini":
        return json.dumps({"contents": [{"role": "user", "parts": [{"text": text}]}]} | fields).encode()
    history = {"input" if protocol == "responses" else "messages": [{"role": "user", "content": text}]}
    return json.dumps({"model": "m", "max_tokens": 9, "stream": streamed} | history | fields).encode()


def _request(protocol, streamed, body, headers):
    version = {"anthropic-version": "2023-06-01"} if protocol == "messages" else {}
    return {
        "method": "POST",
        "url": PATHS[protocol].replace(
            ":generateContent", ":streamGenerateContent?alt=sse" if streamed else ":generateContent"
        ),
        "content": chat_body(protocol, streamed) if body is None else body,
        "headers": {"content-type": "application/json"} | version | (headers or {}),
    }


def post(agent, protocol="chat", streamed=False, body=None, headers=None):
    return agent.http.request(**_request(protocol, streamed, body, headers))


def open_stream(agent, protocol="chat", body=None):
    return agent.http.stream(**_request(protocol, True, body, None))


def until_it_breaks(chunks):
    """What arrived of a response that must not end cleanly."""
    arrived = bytearray()
    with contextlib.suppress(httpx.RemoteProtocolError):
        for chunk in chunks:
            arrived += chunk
        raise AssertionError(f"The response ended cleanly: {bytes(arrived)!r}")
    return bytes(arrived)


def own_error(response, protocol="chat"):
    """The status and message of an error that is the gateway's, in the protocol's shape."""
    body = response.json()
    assert body.get("type") == ("error" if protocol == "messages" else None)
    assert body["error"]["status" if protocol == "gemini" else "type"] and body["error"][
        "message"
    ].startswith("Proofbar: ")
    return response.status_code, body["error"]["message"]


def wait_until(condition):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.005)
