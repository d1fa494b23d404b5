"""Input past each limit, against a process whose memory is capped. With -s, the run prints its costs."""

import contextlib
import gzip
import json
import socket
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import pytest

from tests.support.bar import ok
from tests.support.forked import Forked, needs_fork
from tests.support.provider import Provider

pytestmark = [pytest.mark.slow, needs_fork]

MIB = 1 << 20
SPARE_BYTES = 384 * MIB
LONG = "x" * 900_000
MANY_FIELDS = {f"{number:x}": 0 for number in range(80_000)}
CHAT = "/v1/chat/completions"


def kilobytes(bar, figure):
    status = Path(f"/proc/{bar.process.pid}/status").read_text(encoding="utf-8")
    return int(status.partition(f"{figure}:")[2].split()[0])


def cpu_seconds(bar):
    fields = Path(f"/proc/{bar.process.pid}/stat").read_text(encoding="utf-8").split()
    return (int(fields[13]) + int(fields[14])) / 100


def chat(**fields):
    return {"model": "m", "messages": [{"role": "user", "content": "Hi"}]} | fields


def rpc(name, **arguments):
    return {
        "jsonrpc": "2.0",
        "id": 1,
        "method": "tools/call",
        "params": {"name": name, "arguments": arguments},
    }


# Who sends it, where, and a function that makes it.
PAST_THE_LIMIT = {
    "a large body": ("anyone", "/api/public/look", lambda: bytes(2 * MIB)),
    "a long link": ("anyone", "/api/public/look", lambda: {"link": LONG}),
    "unknown fields": ("anyone", "/api/public/look", lambda: MANY_FIELDS),
    "unknown fields at sign-in": ("anyone", "/signin", lambda: MANY_FIELDS),
    "deep nesting": ("anyone", "/api/public/look", lambda: b"[" * 900_000),
    "a long number": ("anyone", "/api/public/look", lambda: b'{"link": %s}' % (b"9" * 900_000)),
    "many redirect addresses": ("anyone", "/oauth/register", lambda: {"redirect_uris": [0] * 300_000}),
    "a long client name": (
        "anyone",
        "/oauth/register",
        lambda: {"redirect_uris": ["http://127.0.0.1/"], "client_name": LONG},
    ),
    "a long name": ("owner", "/api/agents", lambda: {"name": "\ufdfa" * 150_000}),
    "a long person": ("owner", "/api/agents", lambda: {"name": "A", "person": "\ufdfa" * 150_000}),
    "a long prompt": ("owner", "/api/agents", lambda: {"name": "A", "voicePrompt": LONG}),
    "many sensitivities": ("owner", "/api/agents", lambda: {"name": "A", "sensitivity": MANY_FIELDS}),
    "a long recipe": ("owner", "/api/taste", lambda: {"recipe": [{}] * 250_000}),
    "a long drink's name": ("owner", "/api/links", lambda: {"drinkId": LONG}),
    "a long note": ("owner", "/api/links", lambda: {"drinkId": "whisky", "note": LONG}),
    "a vast measure": ("owner", "/api/taste", lambda: {"recipe": [{"ingredient": "gin", "ml": 1e308}]}),
    "a long order": ("agent", "/api/tools/proof_drink", lambda: {"drinkId": LONG}),
    "many beliefs": ("agent", "/api/tools/proof_sip", lambda: {"beliefs": [{}] * 250_000}),
    "many expectations": (
        "agent",
        "/api/tools/proof_sip",
        lambda: {"beliefs": [{"confidence": 1, "expect": [0] * 300_000}]},
    ),
    "beliefs nested in a string": ("agent", "/api/tools/proof_sip", lambda: {"beliefs": "[" * 900_000}),
    "a long reply": ("agent", "/api/tools/respond", lambda: {"text": LONG}),
    "large evidence": ("agent", "/api/person/evidence", lambda: {"user": LONG}),
    "many beliefs over MCP": ("agent", "/mcp", lambda: rpc("proof_sip", beliefs=[{}] * 250_000)),
    "deep nesting over MCP": ("agent", "/mcp", lambda: b"[" * 900_000),
    "a compressed flood": ("agent", CHAT, lambda: gzip.compress(bytes(MIB)) * 900),
    "deep nesting in a chat": ("agent", CHAT, lambda: b'{"messages": ' + b"[" * 30 * MIB),
    "many messages": ("agent", CHAT, lambda: b'{"messages": [%s{}]}' % (b"{}," * 15 * MIB)),
    "many blocks": (
        "agent",
        CHAT,
        lambda: b'{"messages": [{"role": "user", "content": [%s{}]}]}' % (b"{}," * 15 * MIB),
    ),
}


@pytest.fixture(scope="module")
def capped(tmp_path_factory):
    import resource

    with Forked(tmp_path_factory.mktemp("capped") / "home") as bar, Provider() as provider:
        agent = bar.add_agent(upstream=provider.upstream, person="me", respond=True)
        ok(agent.http.post("/mcp", json=rpc("proof_bar")))
        ok(agent.http.post(CHAT, json=chat()))
        bar.client().get("/signin")
        cap = kilobytes(bar, "VmData") * 1024 + SPARE_BYTES
        resource.prlimit(bar.process.pid, resource.RLIMIT_DATA, (cap, cap))
        yield bar, {"anyone": bar.client(), "owner": bar.owner, "agent": agent.http}


@pytest.fixture
def bar(capped, request):
    bar, clients = capped
    Path(f"/proc/{bar.process.pid}/clear_refs").write_text("5", encoding="utf-8")
    before, resident = cpu_seconds(bar), kilobytes(bar, "VmRSS")
    yield bar
    grown = (kilobytes(bar, "VmHWM") - resident) // 1024
    print(f"{request.node.name}: {cpu_seconds(bar) - before:.2f} s of CPU, {grown} MiB")
    ok(clients["agent"].post(CHAT, json=chat()))


def send(clients, case):
    who, path, make = PAST_THE_LIMIT[case]
    body = made if isinstance(made := make(), bytes) else json.dumps(made, ensure_ascii=False).encode()
    encoding = {"Content-Encoding": "gzip"} if body.startswith(b"\x1f\x8b") else {}
    return clients[who].post(path, content=body, headers={"Content-Type": "application/json"} | encoding)


@pytest.mark.parametrize("case", PAST_THE_LIMIT)
def test_input_past_a_limit_is_refused_in_few_words(capped, bar, case):
    resident = kilobytes(bar, "VmRSS")
    answer = send(capped[1], case)
    assert kilobytes(bar, "VmHWM") - resident < 128 * 1024
    is_tool_error = '"isError":true' in answer.text and '"internal"' not in answer.text
    assert answer.is_client_error or is_tool_error, answer.text[:300]
    assert len(answer.content) < 4000


def test_a_chat_just_below_the_limit_on_values_fits(capped, bar):
    blocks = b'{"type":"text","text":"a"},' * 499_000
    body = b'{"model": "m", "messages": [{"role": "user", "content": [%s"a"]}]}' % blocks
    assert capped[1]["agent"].post("/v1/messages", content=body).status_code < 500


def test_many_strangers_at_once_fit_in_memory(capped, bar):
    with ThreadPoolExecutor(40) as threads:
        answers = threads.map(partial(send, capped[1]), ["unknown fields"] * 40)
        assert {answer.status_code for answer in answers} == {422}


@pytest.mark.parametrize(
    "start",
    [
        b"GET /",
        b"GET / HTTP/1.1\r\nCookie: ",
        b"POST /signin HTTP/1.1\r\nHost: localhost\r\nTransfer-Encoding: chunked\r\n\r\n0\r\nTrailer: ",
    ],
    ids=["URL", "header", "trailer"],
)
def test_an_endless_head_is_cut_off(bar, start):
    sent = 0
    with socket.create_connection(("127.0.0.1", bar.port)) as caller, contextlib.suppress(ConnectionError):
        caller.sendall(start)
        while sent < 64 * MIB:
            sent += caller.send(b"x" * MIB)
    assert sent < 64 * MIB


def test_a_head_is_refused_only_past_its_limit(bar):
    assert bar.owner.get("/healthz", headers={"Cookie": "x" * 60_000}).is_success
    refused = bar.owner.get("/healthz", headers={"Cookie": "x" * 70_000})
    assert refused.status_code == 400 and "64 KiB" in refused.text
