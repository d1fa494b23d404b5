import logging
import threading

import pytest

from proofbar.gateway import caller
from proofbar.service import turns
from tests.support.bar import free_port
from tests.support.provider import Raw, Reply
from tests.support.provider.chat import SDK_ERRORS, Chat
from tests.support.relaying import chat_body, open_stream, own_error, post, until_it_breaks

PAGE = b"<!DOCTYPE html><title>Welcome</title>"


def test_errors_of_the_upstream_are_passed_on(agent, provider, protocol, streamed):
    passed = {"retry-after": "7", "x-ratelimit-remaining-tokens": "0", "request-id": "req_1"}
    provider.script(Raw(b'{ "error": "slow down" }', status=429, headers=passed))
    response = post(agent, protocol, streamed)
    assert (response.status_code, response.content) == (429, b'{ "error": "slow down" }')
    assert passed.items() <= response.headers.items()
    assert len(provider.requests) == 1


@pytest.mark.parametrize("method", ["POST", "GET", "DELETE"])
def test_a_request_that_the_upstream_may_have_received_is_never_retried(agent, provider, method):
    post(agent)  # Leaves a kept connection, on which HTTP clients like to retry.
    provider.script(Raw(b"{}", die_at=0))
    assert own_error(agent.http.request(method, "/v1/files/1"))[0] == 502
    assert len(provider.requests) == 2


@pytest.mark.parametrize(
    ("answer", "status", "cause"),
    [
        (Raw(PAGE, "text/html"), 502, "a web page"),
        (Raw(PAGE, "text/html", status=503), 503, "a web page"),
        (Raw(b""), 502, "not as a model's API"),
        (Reply("Hi", die_at=0), 502, "broke off"),
        (Reply("Hi", hold=threading.Event(), hold_at=0), 504, "sent nothing"),
    ],
    ids=["HTML", "HTML error", "empty", "hangs up", "slow"],
)
def test_a_bad_upstream_gives_the_protocols_own_error_with_the_cause(
    server, agent, provider, protocol, streamed, monkeypatch, answer, status, cause
):
    if status == 504:
        monkeypatch.setattr(caller, "SILENCE_SECONDS", 0.1)
    provider.script(answer)
    with pytest.raises(SDK_ERRORS, match=cause.partition("'")[0]) as raised:
        Chat(server.url, agent.key, protocol, streamed).say("Hello")
    assert own_error(raised.value.response, protocol)[0] == status


def test_an_unstreamed_answer_that_is_cut_off_is_an_error(agent, provider, protocol):
    provider.script(Reply("Hello", die_at=1))
    status, message = own_error(post(agent, protocol), protocol)
    assert status == 502 and "broke off" in message


def test_an_upstream_that_is_down_is_named_in_the_agents_language(server, protocol):
    address = f"127.0.0.1:{free_port()}"
    agent = server.add_agent(language="zh", upstream={"url": address})
    status, message = own_error(post(agent, protocol), protocol)
    assert status == 502 and f"连不上 {address}" in message


def test_an_agent_without_an_upstream_is_told_so(server):
    status, message = own_error(post(server.add_agent()))
    assert status == 400 and "no provider" in message


@pytest.mark.parametrize(
    "body",
    [
        b"",
        b'{"messages": [',
        b"[]",
        b"\xff\xfe",
        b'{"messages":%s,"input":%s}' % ((b"[" * 10**5 + b"]" * 10**5,) * 2),
    ],
    ids=["empty", "unfinished", "no object", "no text", "deep"],
)
def test_malformed_or_deeply_nested_json_is_refused(agent, provider, protocol, body):
    assert own_error(post(agent, protocol, body=body), protocol)[0] == 400
    assert provider.requests == []


def test_its_own_faults_never_forward_hidden_turns(bar, provider):
    agent = bar.add_agent(upstream=provider.upstream)
    chat = Chat(bar.url, agent.key)
    agent.drink(vodka=270)
    chat.say("The key is under the mat")
    with bar.ctx.store.write() as tx:
        tx.exec_driver_sql("ALTER TABLE attempts RENAME TO mislaid")
    with pytest.raises(SDK_ERRORS, match="Proofbar: ") as raised:
        chat.say("What did I say?")
    assert raised.value.status_code >= 500
    assert len(provider.requests) == 1


def test_a_reply_that_cannot_be_recorded_fails_and_no_log_quotes_the_chat(
    agent, provider, monkeypatch, caplog
):
    def faulty(ctx, ticket, reply):
        raise ValueError(reply.text)

    caplog.set_level(logging.DEBUG)
    monkeypatch.setattr(turns, "finish", faulty)
    provider.default = "under the mat"
    assert own_error(post(agent, body=chat_body(text="my secret")))[0] == 500
    with open_stream(agent) as response:
        assert b"[DONE]" not in until_it_breaks(response.iter_bytes())
    assert "ValueError" in caplog.text
    assert not [
        word for word in ("under the mat", "my secret", agent.key, provider.key) if word in caplog.text
    ]
