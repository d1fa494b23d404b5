"""What relays do that no provider's manual allows."""

import json

import pytest

from tests.support.provider import Raw, Reply
from tests.support.provider.chat import Chat
from tests.support.relaying import chat_body, post

WRONG_LABELS = {False: "text/event-stream", True: "application/json"}
ERROR = b'{"error": {"message": "No credit left."}}'


@pytest.mark.parametrize("cut", [None, 1])
@pytest.mark.parametrize("label", ["the other", "text/html", "text/plain"])
def test_the_bytes_are_trusted_over_their_label(server, agent, provider, protocol, streamed, label, cut):
    agent.hand(drinkId="whisky")
    label = WRONG_LABELS[streamed] if label == "the other" else label
    provider.script(Reply("Cheers.<proof_drink/>", headers={"content-type": label}, cut=cut))
    chat = Chat(server.url, agent.key, protocol, streamed)
    assert chat.say("For you.").text == "Cheers."
    assert chat.wire.headers["content-type"] == WRONG_LABELS[not streamed]
    assert agent.state()["alcohol"] > 0


@pytest.mark.parametrize("first", [b"", b"\n\n", b": wait\n\n"])
def test_a_whole_answer_to_a_request_for_a_stream_is_read_and_passed_on(agent, provider, first):
    agent.hand(drinkId="whisky")
    answer = json.dumps({"choices": [{"message": {"content": "Cheers.<proof_drink/>"}}]}).encode()
    provider.script(Raw([first, answer], "text/event-stream"))
    body = post(agent, streamed=True).content.removeprefix(first)
    assert json.loads(body) == {"choices": [{"message": {"content": "Cheers."}}]}
    assert agent.state()["alcohol"] > 0


def test_a_stream_that_was_not_asked_for_is_read_and_passed_on(agent, provider):
    event = b'data: {"choices": [{"delta": {"content": "Hi"}, "finish_reason": "stop"}]}\n\n'
    provider.script(Raw([event]))
    assert post(agent).content == event


@pytest.mark.parametrize("status", [200, 402])
@pytest.mark.parametrize("label", ["text/event-stream", "application/json", "text/html"])
@pytest.mark.parametrize("body", [ERROR, b"[%s]" % ERROR, b"error: no credit", b"data: %s\n\n" % ERROR])
def test_an_error_reaches_the_app_however_it_is_dressed(agent, provider, status, label, body):
    provider.script(Raw(body, label, status=status))
    response = post(agent, streamed=True)
    assert (response.status_code, response.content) == (status, body)


def test_an_unframed_error_in_a_stream_reaches_the_app(agent, provider):
    events = [b'data: {"choices": [{"delta": {"content": "Hi"}}]}\n\n', ERROR]
    provider.script(Raw(events, "text/event-stream"))
    assert post(agent, streamed=True).content == b"".join(events)


@pytest.mark.parametrize(
    ("status", "framing"), [(401, b"%s"), (200, b"%s"), (200, b"data: %s\n\n"), (200, b"data: %s")]
)
def test_an_error_that_quotes_the_stored_key_is_masked(agent, provider, protocol, status, framing):
    error = json.dumps({"error": {"message": f"Bad key {provider.key}."}}).encode()
    provider.script(Raw(framing % error, status=status, cut=9))
    assert b'"Bad key ***."' in post(agent, protocol).content


def test_the_stored_key_is_masked_on_any_path_and_in_headers(agent, provider):
    provider.script(Raw(provider.key.encode(), status=403, headers={"www-authenticate": provider.key}))
    response = agent.http.get("/v1/models")
    assert (response.text, response.headers["www-authenticate"]) == ("***", "***")


LONG_KEY = "sk-0123456789/abc+def="


@pytest.mark.parametrize(
    ("path", "body"),
    [
        ("/v1/models", b'{"error": "Bad key %s."}'),
        ("/v1/messages/count_tokens", b'{"message": "Bad key %s."}'),
        ("/v1/chat/completions", b'data: {"message": "Bad key %s."}\n\ndata: [DONE]\n\n'),
        ("/v1/chat/completions", b'data: [{"error": "Bad key %s."}]\n\ndata: [DONE]\n\n'),
        ("/v1/chat/completions", b'{"choices": [{"message": {"content": "Bad key %s."}}]}'),
    ],
)
@pytest.mark.parametrize("spelt", [LONG_KEY.encode(), rb"sk-0123456789\/abc\u002Bdef\u003d"])
def test_the_stored_key_is_masked_in_what_poses_as_a_success(server, provider, path, body, spelt):
    provider.key = LONG_KEY
    agent = server.add_agent(upstream=provider.upstream)
    provider.script(Raw(body % spelt))
    assert agent.http.post(path, content=chat_body()).content == body % b"***"


def test_a_key_that_is_a_plain_word_stays_in_a_reply(server, provider):
    provider.key = "anything"
    provider.script("Ask me anything.")
    assert "Ask me anything." in post(server.add_agent(upstream=provider.upstream)).text


@pytest.mark.parametrize(
    ("protocol", "event"),
    [
        ("gemini", b'{"candidates":[{"content":{"parts":[{"text":"%s"}]}}]}'),
        ("chat", b'{"choices":[{"message":{"content":"%s"},"finish_reason":"stop"}]}'),
    ],
)
def test_a_whole_reply_as_one_event_ahead_of_done_is_read(agent, provider, protocol, event):
    agent.hand(drinkId="whisky")
    stream = b"data: %s\n\ndata: [DONE]\n\n" % event
    provider.script(Raw(stream % b"Cheers.<proof_drink/>", "text/event-stream"))
    assert post(agent, protocol, streamed=True).content == stream % b"Cheers."
    assert agent.state()["alcohol"] > 0
