import asyncio
import gzip
import random
import socket
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from proofbar.gateway import budget, caller
from proofbar.gateway.bodies import zstd
from proofbar.gateway.budget import MOST_BODY_BYTES, Lane
from tests.support.provider import Raw, Reply
from tests.support.relaying import chat_body, open_stream, own_error, post

PACKERS = {"gzip": lambda body: gzip.compress(body, 1), "zstd": zstd.compress}
PHOTO = chat_body(attachment="A" * (5 << 20))


def upload(server, key, length, start=b"{"):
    """A request whose body has only begun, once the gateway is reading it or has refused it."""
    connection = socket.create_connection(("127.0.0.1", server.port))
    head = f"POST /v1/chat/completions HTTP/1.1\r\nhost: x\r\nx-api-key: {key}\r\nexpect: 100-continue\r\n"
    connection.sendall(f"{head}content-length: {length}\r\n\r\n".encode() + start)
    return connection, int(connection.recv(4096).split()[1])


@pytest.mark.parametrize("encoding", PACKERS)
@pytest.mark.parametrize("body", [chat_body(), PHOTO], ids=["small", "large"])
def test_gzip_and_zstd_are_accepted(agent, provider, encoding, body):
    packed = PACKERS[encoding](body[:20]) + PACKERS[encoding](body[20:])
    assert post(agent, body=packed, headers={"content-encoding": encoding.upper()}).status_code == 200
    assert provider.last.body == body and "content-encoding" not in provider.last.headers


def test_a_body_of_unstated_length_is_accepted(agent, provider):
    assert post(agent, body=iter([PHOTO[:9], PHOTO[9:]])).status_code == 200
    assert provider.last.body == PHOTO


def test_an_answer_that_comes_compressed_is_readable(agent, provider):
    provider.script(Raw(gzip.compress(b'{"choices":[]}'), headers={"content-encoding": "gzip"}))
    assert post(agent).content == b'{"choices":[]}'


@pytest.mark.parametrize(("encoding", "status"), [("gzip", 400), ("zstd", 400), ("br", 415)])
def test_a_damaged_or_unknown_encoding_is_refused(agent, encoding, status):
    cut = PACKERS.get(encoding, bytes)(chat_body())[:-6]
    for body in (cut, chat_body()):
        assert own_error(post(agent, body=body, headers={"content-encoding": encoding}))[0] == status


@pytest.mark.parametrize("encoding", PACKERS)
def test_an_over_compressed_body_is_refused(agent, provider, encoding):
    bomb = PACKERS[encoding](b" " * 2**20) * 1000
    response = post(agent, "messages", body=bomb, headers={"content-encoding": encoding})
    status, message = own_error(response, "messages")
    assert status == 413 and "64 MiB" in message and provider.requests == []


def test_an_oversized_body_is_refused_while_it_is_read(agent, provider):
    assert own_error(post(agent, body=(b" " * 2**20 for _ in range(65))))[0] == 413
    assert provider.requests == []


def test_a_body_is_not_read_when_it_is_declared_too_large_or_comes_from_a_stranger(server, agent):
    for key, length, expected in ((agent.key, MOST_BODY_BYTES + 1, 413), ("pb_wrong", MOST_BODY_BYTES, 401)):
        connection, status = upload(server, key, length)
        connection.close()
        assert status == expected


def test_an_upload_that_stalls_is_ended(server, agent, monkeypatch):
    monkeypatch.setattr(caller, "UPLOAD_SILENCE_SECONDS", 0.2)
    connection, _ = upload(server, agent.key, MOST_BODY_BYTES)
    with connection:
        assert b" 408 " in connection.recv(4096)


def test_bodies_share_a_budget_and_the_excess_waits_then_gets_503(bar, provider, monkeypatch):
    monkeypatch.setattr(budget, "PHOTO_LANE_BYTES", MOST_BODY_BYTES)
    bar.restart()
    agent = bar.add_agent(upstream=provider.upstream)
    connection, status = upload(bar, agent.key, MOST_BODY_BYTES)
    assert status == 100
    with ThreadPoolExecutor() as threads, connection:
        with monkeypatch.context() as impatient:
            impatient.setattr(budget, "WAIT_SECONDS", 0.1)
            assert own_error(post(agent, body=PHOTO))[0] == 503
        waiting = threads.submit(post, agent, body=PHOTO)
        assert post(agent, body=chat_body(attachment="A" * 2**20)).status_code == 200
        assert not waiting.done()
        connection.close()
        assert waiting.result().status_code == 200


def test_a_body_leaves_the_budget_once_it_is_sent(bar, provider, monkeypatch):
    monkeypatch.setattr(budget, "PHOTO_LANE_BYTES", len(PHOTO))
    bar.restart()
    agent = bar.add_agent(upstream=provider.upstream)
    provider.script(Raw([b": wait\n\n", b""], "text/event-stream", hold=threading.Event()))
    with open_stream(agent, body=PHOTO):
        provider.script(Reply("Hi"))
        assert post(agent, body=PHOTO).status_code == 200


def test_a_lane_is_never_overdrawn_and_loses_nothing_to_cancellation():
    chance, held = random.Random(1), []

    async def visit(lane, size):
        await lane.take(size)
        held.append(size)
        try:
            assert sum(held) <= 10
            for _ in range(chance.randrange(4)):
                await asyncio.sleep(0)
        finally:
            held.remove(size)
            lane.give_back(size)

    async def evening():
        lane = Lane(10)
        visits = [asyncio.create_task(visit(lane, chance.randint(1, 10))) for _ in range(400)]
        for place in range(len(visits)):
            await asyncio.sleep(0)
            chance.choice(visits[place : place + 20]).cancel()
        outcomes = await asyncio.gather(*visits, return_exceptions=True)
        assert not [outcome for outcome in outcomes if isinstance(outcome, Exception)]
        await asyncio.wait_for(lane.take(10), 30)

    asyncio.run(evening())
