import contextlib
import socket
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from proofbar.app import listening
from proofbar.gateway import caller
from tests.support.provider import Raw, Reply
from tests.support.provider.chat import SDK_ERRORS, Chat
from tests.support.relaying import chat_body, open_stream, own_error, post, until_it_breaks, wait_until

STORY = "Once upon a time there was a long story."


def raw_request(server, agent, body):
    connection = socket.create_connection(("127.0.0.1", server.port))
    head = f"POST /v1/chat/completions HTTP/1.1\r\nhost: x\r\nx-api-key: {agent.key}\r\n"
    connection.sendall(f"{head}content-length: {len(body)}\r\n\r\n".encode() + body)
    return connection


def test_streams_are_relayed_as_they_arrive(agent, provider, protocol):
    hold = threading.Event()
    provider.script(
        Reply(
            ["first", "second"], hold=hold, hold_at={"chat": 2, "messages": 4, "gemini": 1}.get(protocol, 5)
        )
    )
    with open_stream(agent, protocol) as response:
        chunks, arrived = response.iter_bytes(), b""
        while b"first" not in arrived:
            arrived += next(chunks)
        assert b"second" not in provider.last.answer
        hold.set()
        assert arrived + b"".join(chunks) == provider.last.answer


def test_time_outs_measure_silence_and_never_total_length(agent, provider, monkeypatch):
    monkeypatch.setattr(caller, "SILENCE_SECONDS", 1)
    provider.script(Reply(list(STORY), pause=0.03))
    assert post(agent, streamed=True).content.endswith(b"[DONE]\n\n")
    provider.script(Reply(STORY, hold=threading.Event(), hold_at=2))
    with open_stream(agent) as response:
        assert b"sent nothing for 1 seconds" in until_it_breaks(response.iter_bytes())
    assert provider.last.abandoned.wait(30)


@pytest.mark.parametrize("fault", [{"die_at": -3}, {"end_at": -3}], ids=["dropped", "ended early"])
def test_a_broken_stream_is_a_failure_and_never_a_clean_end(server, agent, provider, protocol, fault):
    provider.default = Reply(STORY, **fault)
    with open_stream(agent, protocol) as response:
        assert until_it_breaks(response.iter_bytes()).startswith(provider.last.answer)
    with pytest.raises(SDK_ERRORS, match="broke off before its answer was complete"):
        Chat(server.url, agent.key, protocol, streamed=True).say("Tell me a story")


def test_a_stream_that_breaks_inside_an_event_still_names_the_cause(server, agent, provider):
    provider.script(Raw([b'data: {"choices":[{"index":0,"del', b""], "text/event-stream", die_at=1))
    with pytest.raises(SDK_ERRORS, match="broke off"):
        Chat(server.url, agent.key, streamed=True).say("Hello")


def test_a_stream_is_whole_after_its_closing_event_however_the_connection_ends(agent, provider, protocol):
    provider.script(Reply(STORY, die_at=1000))
    assert post(agent, protocol, streamed=True).content == provider.last.answer


def test_a_chat_stream_may_end_at_its_finish_reason_without_done(agent, provider):
    provider.script(Reply(STORY, end_at=-1))
    assert post(agent, streamed=True).content == provider.last.answer
    assert b"[DONE]" not in provider.last.answer


def test_a_200_stream_that_holds_an_error_has_failed(agent, provider, protocol):
    agent.hand(drinkId="whisky")
    provider.script(Reply(["<proof_drink/>", "Cheers"], error_at=-2))
    assert b"Overloaded" in post(agent, protocol, streamed=True).content
    assert agent.state()["alcohol"] == 0
    provider.script(Reply(["<proof_drink/>", "Cheers"]))
    post(agent, protocol, streamed=True)
    assert agent.state()["alcohol"] > 0


@pytest.mark.parametrize("hold_at", [0, 1], ids=["before the answer", "during it"])
def test_a_client_that_leaves_cancels_the_upstream_call(server, agent, provider, streamed, hold_at):
    provider.script(Reply(STORY, hold=threading.Event(), hold_at=hold_at))
    with raw_request(server, agent, chat_body(streamed=streamed)):
        wait_until(lambda: provider.requests and (provider.last.answer or not hold_at))
    assert provider.last.abandoned.wait(30)


def test_a_slow_reader_slows_its_upstream(server, agent, provider):
    comment = b": " + b"." * 2**20 + b"\n\n"
    provider.script(Raw([comment] * 64, "text/event-stream"))
    with raw_request(server, agent, chat_body(streamed=True)):
        wait_until(lambda: provider.requests and provider.last.answer)
        sent = 0
        while sent < (sent := len(provider.last.answer)):
            time.sleep(0.3)
        assert sent < 32 * len(comment)


def test_other_chats_carry_on_beside_a_stuck_one(agent, provider):
    provider.script(Reply(STORY, hold=threading.Event()))
    with open_stream(agent):
        assert post(agent).status_code == 200


@pytest.mark.slow
def test_five_hundred_streams_are_open_at_once(server, agent, provider):
    hold = threading.Event()
    provider.default = Reply(STORY, hold=hold)
    with contextlib.ExitStack() as stack:
        bodies = [chat_body(streamed=True, text=f"Chat {number}") for number in range(500)]
        connections = [stack.enter_context(raw_request(server, agent, body)) for body in bodies]
        wait_until(lambda: len(provider.requests) == 500)
        hold.set()
        for connection in connections:
            with connection.makefile("rb") as lines:
                assert b"data: [DONE]\n" in lines


def test_a_shutdown_tells_open_requests_why_they_end(bar, provider, monkeypatch):
    monkeypatch.setattr(listening, "SHUTDOWN_SECONDS", 0.05)
    bar.restart()
    agent = bar.add_agent(upstream=provider.upstream)
    provider.default = Reply(STORY, hold=threading.Event())
    with ThreadPoolExecutor() as threads, open_stream(agent, "messages") as stream:
        waiting = threads.submit(post, agent)
        wait_until(lambda: len(provider.requests) == 2)
        bar.restart()
        assert b"shutting down" in until_it_breaks(stream.iter_bytes())
        assert own_error(waiting.result())[0] == 503
