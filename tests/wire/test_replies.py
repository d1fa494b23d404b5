"""Providers' habits and bad streams. tests/gateway/test_reply_tags.py has the SDKs' view."""

import json
import random
import re

import pytest

from proofbar.refusal import Refusal
from proofbar.wire.gemini.calls import call_id
from proofbar.wire.registry import PROTOCOLS
from proofbar.wire.replies import ReplyStream, ToolCall, Usage, read_whole, reader
from proofbar.wire.sse import EventSplitter, frame
from proofbar.wire.tags import Choice
from tests.support.tags import QUOTE

DONE = b"data: [DONE]\n\n"
each_protocol = pytest.mark.parametrize("protocol", PROTOCOLS)
tags_on_and_off = pytest.mark.parametrize("showing", [None, QUOTE], ids=["plain", "tags"])


def framed(*events):
    return [e if isinstance(e, bytes) else frame(json.dumps(e).encode(), e.get("type")) for e in events]


def chunk(delta, finish=None, index=0, **more):
    return {"id": "r1", "choices": [{"index": index, "delta": delta, "finish_reason": finish}], **more}


def chat_events(deltas):
    call = {"index": 0, "id": "c1", "function": {"name": "look", "arguments": '{"a":"<proof_decline/>"}'}}
    usage = {"prompt_tokens": 100, "completion_tokens": 5, "prompt_tokens_details": {"cached_tokens": 80}}
    return [
        chunk({"reasoning_content": "<proof_decline/>", "reasoning_details": [{"signature": "sig"}]}),
        *(chunk({"content": delta}) for delta in deltas),
        chunk({"tool_calls": [call]}, "tool_calls"),
        {"choices": [], "usage": usage},
        DONE,
    ]


def messages_events(deltas):
    def block(index, start, *deltas):
        return [
            {"type": "content_block_start", "index": index, "content_block": start},
            *({"type": "content_block_delta", "index": index, "delta": delta} for delta in deltas),
            {"type": "content_block_stop", "index": index},
        ]

    usage = {"input_tokens": 15, "cache_creation_input_tokens": 5, "cache_read_input_tokens": 80}
    thought = {"type": "thinking_delta", "thinking": "<proof_decline/>"}
    arguments = {"type": "input_json_delta", "partial_json": '{"a":"<proof_decline/>"}'}
    return [
        {"type": "message_start", "message": {"id": "r1", "usage": usage}},
        *block(0, {"type": "thinking"}, thought, {"type": "signature_delta", "signature": "sig"}),
        *block(1, {"type": "text", "text": ""}, *({"type": "text_delta", "text": text} for text in deltas)),
        *block(2, {"type": "tool_use", "id": "c1", "name": "look", "input": {}}, arguments),
        {"type": "message_delta", "usage": {"output_tokens": 5}},
        {"type": "message_stop"},
    ]


def responses_events(deltas):
    part = {"type": "output_text", "text": "".join(deltas)}
    output = [
        {"type": "reasoning", "summary": [{"text": "<proof_decline/>"}], "encrypted_content": "sig"},
        {"type": "message", "content": [part]},
        {"type": "function_call", "call_id": "c1", "name": "look", "arguments": '{"a":"<proof_decline/>"}'},
    ]
    usage = {"input_tokens": 100, "output_tokens": 5, "input_tokens_details": {"cached_tokens": 80}}
    place = {"item_id": "m1", "output_index": 1, "content_index": 0}
    events = [
        {"type": "response.created", "response": {"id": "r1"}},
        *({"type": "response.output_text.delta", **place, "delta": delta} for delta in deltas),
        {"type": "response.output_text.done", **place, "text": part["text"]},
        {"type": "response.content_part.done", **place, "part": part},
        *(
            {"type": "response.output_item.done", "output_index": at, "item": it}
            for at, it in enumerate(output)
        ),
        {"type": "response.completed", "response": {"id": "r1", "output": output, "usage": usage}},
    ]
    return [event | {"sequence_number": number} for number, event in enumerate(events)]


def gemini_events(deltas):
    def event(*parts, **more):
        candidate = {"content": {"role": "model", "parts": list(parts)}, **more}
        return {"candidates": [candidate], "responseId": "r1"}

    call = {"functionCall": {"name": "look", "args": {"a": "<proof_decline/>"}}, "thoughtSignature": "sig"}
    usage = {"promptTokenCount": 100, "candidatesTokenCount": 3, "thoughtsTokenCount": 2}
    return [
        event({"text": "<proof_decline/>", "thought": True}),
        *(event({"text": delta}) for delta in deltas),
        event(call, finishReason="STOP") | {"usageMetadata": usage | {"cachedContentTokenCount": 80}},
    ]


EVENTS = {
    "gemini": gemini_events,
    "chat": chat_events,
    "messages": messages_events,
    "responses": responses_events,
}
ERRORS = {
    "gemini": {"error": {"code": 503, "message": "overloaded"}},
    "chat": {"error": {"message": "overloaded"}},
    "messages": {"type": "error", "error": {"message": "overloaded"}},
    "responses": {"type": "response.failed", "response": {"id": "r1", "output": []}},
}


def run(protocol, chunks, showing=QUOTE):
    stream = ReplyStream(PROTOCOLS[protocol].reply, showing)
    passed = b"".join([stream.feed(piece) for piece in chunks]) + stream.end()
    return passed, stream.reply()


def payloads(passed):
    return [json.loads(e.data) for e in EventSplitter().feed(passed) if e.data not in (None, b"[DONE]")]


def bytewise(chunks):
    return [bytes([byte]) for byte in b"".join(chunks)]


@each_protocol
def test_a_stream_ends_in_its_reply_and_only_reply_text_is_read_for_tags(protocol):
    _, reply = run(protocol, bytewise(framed(*EVENTS[protocol](["好<proof_d", "rink/>\ud83c", "\udf77"]))))
    assert (reply.outcome, reply.id, reply.text, reply.choices) == (
        "complete",
        "r1",
        "好🍷",
        (Choice("drink"),),
    )
    arguments = '{"a":"<proof_decline/>"}'
    made = call_id("look", arguments.encode()) if protocol == "gemini" else "c1"
    assert reply.tool_calls == (ToolCall(made, "look", arguments),)
    assert reply.usage == Usage(100, 5, 80)


@each_protocol
def test_with_no_tags_to_read_each_event_passes_unchanged_with_its_last_byte(protocol):
    stream = ReplyStream(PROTOCOLS[protocol].reply)
    for event in framed(*EVENTS[protocol](["<proof_drink/>"])):
        assert (stream.feed(event[:-1]), stream.feed(event[-1:])) == (b"", event)
    assert (stream.end(), stream.reply().text, stream.reply().choices) == (b"", "<proof_drink/>", ())


@each_protocol
def test_a_stream_with_no_tag_in_it_keeps_its_bytes(protocol):
    chunks = [
        b": hi\n\n",
        b"data: \xff[\n\n",
        *framed({"type": "new", "n": 1e400}, *EVENTS[protocol](["a<3"])),
    ]
    chunks = [piece.replace(b"\n", b"\r\n") for piece in chunks]
    assert run(protocol, bytewise(chunks))[0] == b"".join(chunks)


@each_protocol
@tags_on_and_off
def test_the_stream_closes_with_its_last_event_and_not_before(protocol, showing):
    stream, closed = ReplyStream(PROTOCOLS[protocol].reply, showing), []
    for event in framed(*EVENTS[protocol](["Hi"])):
        stream.feed(event)
        # Gemini has no closing event, and a relay may go on after a finish reason.
        closed.append(stream.seems_whole if protocol == "gemini" else stream.closed)
    assert closed == [False] * (len(closed) - 1) + [True]


@each_protocol
@tags_on_and_off
def test_a_closing_event_needs_no_blank_line(protocol, showing):
    sent = b"".join(framed(*EVENTS[protocol](["Hi"]))).rstrip()
    passed, reply = run(protocol, [sent], showing)
    assert (passed, reply.outcome) == (sent, "complete")


@each_protocol
@pytest.mark.parametrize("outcome", ["cut", "errored"])
def test_a_reply_that_fails_midway_keeps_its_text_and_drinks_nothing(protocol, outcome):
    events = framed(*EVENTS[protocol](["Yes<proof_drink/> <pro", "<proof_drink/>STOP"]))
    stop = next(at for at, event in enumerate(events) if b"STOP" in event)
    ending = framed(ERRORS[protocol], DONE) if outcome == "errored" else [events[stop].partition(b"STOP")[0]]
    passed, reply = run(protocol, events[:stop] + ending)
    assert (reply.outcome, reply.text, reply.choices) == (outcome, "Yes <pro", ())
    assert b'"<pro"' in passed
    assert b"proof_drink" not in passed


def test_responses_closing_events_agree_with_the_deltas_and_stay_numbered():
    events = payloads(run("responses", framed(*responses_events(["<inner_voice>O", "h<proof_drink/>"])))[0])
    shown = "> *Oh*\n\n(drinks)"
    assert "".join(event.get("delta", "") for event in events) == shown
    assert json.dumps(events).count(json.dumps(shown)) == 4
    assert [event["sequence_number"] for event in events] == list(range(len(events)))


def test_responses_that_close_with_no_output_keep_their_streamed_items():
    events = responses_events(["Hi"])
    events[-1]["response"]["output"] = []
    _, reply = run("responses", framed(*events))
    assert (reply.text, len(reply.tool_calls)) == ("Hi", 1)


def test_several_choices_are_filtered_apart():
    pieces = [(0, "A<proof_"), (1, "<proof_de"), (0, "drink/>"), (1, "cline/>")]
    events = [chunk({"content": text}, index=index) for index, text in pieces]
    passed, reply = run("chat", framed(*events, chunk({}, "stop", 1), chunk({}, "stop", 0), DONE))
    assert [(one.text, one.choices[0].kind) for one in (reply, *reply.others)] == [
        ("A", "drink"),
        ("(declines)", "decline"),
    ]
    assert payloads(passed)[-1] == chunk({"content": "(declines)"}, "stop", 1)


@pytest.mark.parametrize("ending", [[DONE], [], [{"choices": [], "usage": {"prompt_tokens": 1}}, DONE]])
@pytest.mark.parametrize("text", ["<inner_voice>Oh.</inner_voice>Yes.<proof_drink/> <", "<proof_drink/>"])
def test_a_finish_reason_on_every_chunk_changes_nothing(text, ending):
    _, ordinary = run("chat", framed(*(chunk({"content": each}) for each in text), chunk({}, "stop"), DONE))
    passed, reply = run("chat", framed(*(chunk({"content": each}, "stop") for each in ["", *text]), *ending))
    choices = [choice for event in payloads(passed) for choice in event["choices"]]
    assert "".join(choice["delta"]["content"] for choice in choices) == reply.text == ordinary.text
    assert (reply.choices, choices[-1]["finish_reason"]) == ((Choice("drink"),), "stop")


@pytest.mark.parametrize("protocol", ["chat", "gemini"])
def test_a_finish_reason_on_any_of_the_chunks_changes_nothing(protocol):
    def event(text, finishes):
        if protocol == "chat":
            return chunk({"content": text}, "stop" if finishes else None)
        candidate = {"content": {"parts": [{"text": text}]}} | ({"finishReason": "STOP"} if finishes else {})
        return {"candidates": [candidate]}

    dice, text = random.Random(7), "<inner_voice>Oh.</inner_voice>Yes.<proof_drink/> <"
    for _ in range(20):
        events = [event(each, dice.random() < 0.5) for each in text]
        passed, reply = run(protocol, framed(*events, event("", True)))
        assert (reply.outcome, reply.text, reply.choices) == (
            "complete",
            "> *Oh.*\n\nYes. <",
            (Choice("drink"),),
        )
        assert run(protocol, [passed], None)[1].text == reply.text
        assert "stop" in json.dumps(payloads(passed)[-1]).lower()


def test_usage_after_every_chunk_splits_no_tag():
    usage = {"choices": [], "usage": {"prompt_tokens": 1}}
    events = [
        each for text in ("Yes.", "<proof_", "drink/>") for each in (chunk({"content": text}, "stop"), usage)
    ]
    assert run("chat", framed(*events, DONE))[1].choices == (Choice("drink"),)


@pytest.mark.parametrize("ending", [[], [DONE]])
def test_a_relay_may_repeat_anthropics_stop_reason_and_leave_out_the_closing_event(ending):
    stop = {"type": "message_delta", "delta": {"stop_reason": "end_turn"}}
    events = [each for event in messages_events(["Yes.<proof_", "drink/>"])[:-1] for each in (event, stop)]
    reply = run("messages", framed(*events, *ending))[1]
    assert (reply.outcome, reply.text, reply.choices) == ("complete", "Yes.", (Choice("drink"),))


def test_gemini_is_read_in_snake_case_too():
    events = framed(*gemini_events(["Yes.<proof_", "drink/>"]))
    snake = [re.sub(rb"(?<=[a-z])[A-Z]", lambda found: b"_" + found[0].lower(), event) for event in events]
    assert b"finish_reason" in snake[-1]
    assert run("gemini", snake)[1] == run("gemini", events)[1]
    assert run("gemini", framed({"prompt_feedback": {"block_reason": "SAFETY"}}))[1].outcome == "errored"


@each_protocol
def test_events_with_no_blank_line_between_them_are_still_read(protocol):
    events = [event[:-1] for event in framed(*EVENTS[protocol](["Yes.<proof_", "drink/>"]))]
    passed, reply = run(protocol, events)
    assert (reply.text, reply.choices, b"proof_dr" in passed) == ("Yes.", (Choice("drink"),), False)


@pytest.mark.parametrize(
    ("ending", "outcome"),
    [([chunk({}, "stop")], "complete"), ([DONE], "complete"), ([chunk({}, "error"), DONE], "errored")],
)
def test_chat_providers_end_in_different_ways(ending, outcome):
    passed, reply = run("chat", framed(chunk({"content": "a <"}), *ending))
    assert reply.outcome == outcome
    assert "".join(event["choices"][0]["delta"].get("content", "") for event in payloads(passed)) == "a <"


def test_chat_calls_without_an_index_stay_apart():
    signed = {"extra_content": {"google": {"thought_signature": "sig"}}}
    calls = [{"id": name, "function": {"name": name, "arguments": "{}"}, **signed} for name in "abc"]
    _, reply = run("chat", framed(*(chunk({"tool_calls": [call]}) for call in calls), DONE))
    assert reply.tool_calls == tuple(ToolCall(name, name, "{}") for name in "abc")


def test_chat_text_in_typed_parts_is_filtered():
    parts = [{"type": "thinking", "thinking": []}, {"type": "text", "text": "Hi<proof_drink/> <"}]
    shown, reply = read_whole(
        PROTOCOLS["chat"].reply, json.dumps({"choices": [{"message": {"content": parts}}]}).encode(), QUOTE
    )
    assert (
        "".join(part.get("text", "") for part in json.loads(shown)["choices"][0]["message"]["content"])
        == "Hi <"
    )
    assert reply.choices == (Choice("drink"),)


def test_an_edited_body_keeps_unknown_fields_big_integers_and_key_order():
    body = b'{"z":123456789012345678901234567890,"content":[{"type":"text","text":"\\ud83c%s","a":[{}]}]}'
    assert read_whole(PROTOCOLS["messages"].reply, body % b"<proof_drink/>", QUOTE)[0] == body % b""


@each_protocol
@pytest.mark.parametrize("body", [b"", b"<html>", b"[]", b'{"error": {"message": "no"}}', b"[" * 100_000])
def test_a_body_that_is_no_answer_passes_and_has_failed(protocol, body):
    shown, reply = read_whole(PROTOCOLS[protocol].reply, body, QUOTE)
    assert shown is body
    assert reply.failed


@each_protocol
def test_an_endless_reply_is_refused(protocol, monkeypatch):
    monkeypatch.setattr(reader, "MAX_REPLY_CHARACTERS", 100)
    with pytest.raises(Refusal, match="ran past"):
        run(protocol, framed(*EVENTS[protocol](["x" * 60] * 2)), None)


def mangled(value, dice):
    if dice.random() < 0.06:
        return dice.choice(
            [None, 0, -1, True, 2**70, "", "<inner_voice>x", [], [None], {}, [{}], {"type": []}]
        )
    if isinstance(value, dict):
        return {key: mangled(inner, dice) for key, inner in value.items()}
    return [mangled(inner, dice) for inner in value] if isinstance(value, list) else value


@each_protocol
def test_events_of_any_shape_and_order_come_out_as_events(protocol):
    dice = random.Random(6)
    sound = [e for e in EVENTS[protocol](["<inner_voice>a", "</inner_voice><proof_dr", "ink/>"]) if e != DONE]
    for _ in range(300):
        events = [mangled(event, dice) for event in dice.choices(sound, k=10)]
        chunks = [frame(json.dumps(event).encode()) for event in events]
        assert len(payloads(run(protocol, chunks)[0])) >= len(events)
        assert run(protocol, chunks, None)[0] == b"".join(chunks)
