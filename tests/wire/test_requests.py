import json

import pytest

from proofbar.refusal import Refusal
from proofbar.wire.registry import PROTOCOLS
from proofbar.wire.requests import MOST_MESSAGES, Edit, read_request, write_request


def edited(protocol, body, edits):
    request = read_request(
        PROTOCOLS[protocol].request, body if isinstance(body, bytes) else json.dumps(body).encode()
    )
    return write_request(request, edits, {})


def test_a_request_with_no_edits_is_the_very_same_bytes(protocol):
    body = b'\xef\xbb\xbf{ "messages": [ {"role":"user","content":"\\ud83d"} ], "input": "hi" }'
    assert edited(protocol, body, {}) is body


def test_what_is_not_edited_keeps_its_bytes_and_its_order():
    untouched = rb'{ "z": 1.10, "role":"assistant", "content": "cut \ud83d \\ud83d \ud83d\ude00 \u2028" }'
    deep = b"[" * 200 + b"]" * 200
    body = (
        b'{"seed":123456789012345678901234567890,"messages":[%b,'
        rb'{"name":"\udc00","content":"a \ud83d","role":"user","x":{"b": 1e400}}],"deep":%b}'
    ) % (untouched, deep)
    (text,) = read_request(PROTOCOLS["chat"].request, body).items[1].texts
    assert edited("chat", body, {1: Edit(texts={0: f"{text}!"})}) == body.replace(
        b'a \\ud83d"', b'a \\ud83d!"'
    )


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        (b'{"messages": [', "not valid JSON"),
        (b"[]", "Expected `object`"),
        (b'{"messages": [{"role": "user", "content": "\xff"}]}', "UTF-8"),
        (b'{"messages": [{"role": "user", "content": 5}]}', "content"),
        (b'{"a":' + b"[" * 100_000 + b"]" * 100_000 + b"}", "nested too deeply"),
        (b'{"messages": [%b{}]}' % (b"{}," * MOST_MESSAGES), "more than 50,000 messages"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_body_is_refused_with_its_cause(body, cause):
    with pytest.raises(Refusal, match=cause):
        read_request(PROTOCOLS["chat"].request, body)


def test_signed_reasoning_is_removed_and_plain_reasoning_stays():
    call = {"id": "c", "type": "function", "function": {"name": "f", "arguments": "{}"}}
    plain = {"role": "assistant", "content": None, "reasoning_content": "hm", "tool_calls": [call]}
    signed = plain | {
        "reasoning_details": [{"signature": "s"}],
        "tool_calls": [call | {"extra_content": {"google": {"thought_signature": "s"}}}],
    }
    assert [
        item.has_signed_reasoning
        for item in read_request(
            PROTOCOLS["chat"].request, json.dumps({"messages": [plain, signed]}).encode()
        ).items
    ] == [False, True]
    assert json.loads(edited("chat", {"messages": [signed]}, {0: Edit(drop_reasoning=True)}))["messages"] == [
        plain
    ]


def test_an_item_loses_its_id_with_the_reasoning_that_it_came_with():
    reply = {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": "Hi"}]}
    body = {"input": [{"type": "reasoning", "id": "rs_1", "content": None}, reply | {"id": "msg_1"}]}
    assert json.loads(
        edited("responses", body, {0: Edit(drop_reasoning=True), 1: Edit(drop_reasoning=True)})
    )["input"] == [reply]


def test_human_messages_that_a_cut_brings_together_become_one():
    roles = ("user", "assistant", "user")
    body = {"messages": [{"role": role, "content": str(at)} for at, role in enumerate(roles)]}
    assert json.loads(edited("chat", body, {1: Edit(drop=True)}))["messages"] == [
        {"role": "user", "content": "0\n\n2"}
    ]


@pytest.mark.parametrize(
    "held",
    [
        {"previous_response_id": "resp_1"},
        {"conversation": {"id": "conv_1"}},
        {"input": [{"type": "item_reference", "id": "msg_1"}]},
        {"input": [{"type": "compaction", "encrypted_content": "x"}]},
    ],
)
def test_history_at_the_provider_is_noticed(held):
    assert not read_request(
        PROTOCOLS["responses"].request, b'{"input": "hi", "previous_response_id": null}'
    ).held
    assert read_request(PROTOCOLS["responses"].request, json.dumps({"input": "hi"} | held).encode()).held
