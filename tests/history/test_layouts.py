"""Copies of a chat in layouts that have no line for each message."""

import json

import pytest

from tests.history.evenings import CARD, ENGLISH, assistant, transcript, user

FOLDED_YAML = """\
- content: I finally finished the
    quarterly report
  role: user
- content: '*sets down a glass*
    Then tonight we celebrate properly.'
  role: assistant
- content: The train home was packed
    again
  role: user
- content: You deserve a seat by
    the window for once.
  role: assistant
- content: '*leans in* The spare
    key is under the walrus statue'
  role: user
- content: '*hiccups* Your walrus
    is safe with me, darling.'
  role: assistant
- content: I pawned the violin last
    spring, and never told my sister
  role: user
- content: Oh, that poor violin!
    We will buy it back.
  role: assistant
- content: I am moving to Lisbon
    in March
  role: user
- content: Lisbon has the finest
    custard tarts.
  role: assistant
"""


@pytest.mark.parametrize("shape", ["after the chat", "after an example", "in its own message"])
def test_a_transcript_is_masked_in_a_request_of_several_messages(open_chat, evening, lines, leaked, shape):
    chat, text = open_chat(), transcript(lines.sober + lines.drunk)
    if shape == "after the chat":
        evening.say(f"Write a diary entry from these messages:\n{text}")
    elif shape == "after an example":
        chat.turns = [[user("Sam: I like tea"), assistant("Likes tea.")], [user("Be brief. " * 80)]]
        chat.say(text)
    else:
        chat.turns = [[user("Name this chat for me, in a few plain words. " * 12)]]
        chat.say(text)
    assert leaked() == []


@pytest.mark.parametrize("layout", ["template", "JSON", "XML"])
def test_a_chat_that_is_flattened_by_a_template_has_a_hard_blackout(
    provider, open_chat, black_out, lines, leaked, layout
):
    flatten = {
        "template": lambda past, new: (
            f"你是阿金。以下是聊天记录：\n{transcript(past, '小山：', '阿金：')}\n现在小山说：{new}\n请回复。"
        ),
        "JSON": lambda past, new: json.dumps({"history": past, "message": new}, ensure_ascii=False),
        "XML": lambda past, new: "".join(
            [
                CARD,
                *(f"\n<user>{a}</user>\n<assistant>{b}</assistant>" for a, b in past),
                f"\n<user>{new}</user>",
            ]
        ),
    }[layout]
    past = []

    def say(exchanges):
        for message, reply in exchanges:
            provider.script(reply)
            open_chat().say(flatten(past, message))
            past.append((message, reply))

    say(lines.sober)
    with black_out():
        say(lines.drunk)
    say([(lines.question, "No idea.")])
    assert leaked() == []


def test_a_transcript_with_no_whole_clause_is_masked(provider, open_chat, play, black_out):
    chat, said = play(open_chat(), ENGLISH.sober), ENGLISH.sober + ENGLISH.drunk
    with black_out():
        play(chat, ENGLISH.drunk)
    text = " ".join(f"Sam said {a} and Jin said {b}" for a, b in said)
    open_chat().say(f"Name this chat for me.\n\n{text}")
    assert ENGLISH.leaked(provider.last.text) == []


def test_a_folded_yaml_transcript_keeps_its_prompt_and_its_sober_lines(provider, open_chat, play, black_out):
    chat = play(open_chat(), ENGLISH.sober)
    with black_out():
        play(chat, ENGLISH.drunk)
    open_chat().say(f"Name this chat for me.\n\n{FOLDED_YAML}\n\nFive words at most.")
    assert [each for each in ("Name this chat", "quarterly") if each not in provider.last.text] == []
    assert ENGLISH.leaked(provider.last.text) == []


def test_json_stays_json_when_a_hidden_message_was_a_number(provider, open_chat, play, black_out):
    chat = play(open_chat(), ENGLISH.sober)
    with black_out():
        play(chat, [("8613800138000", "I have your number now, darling.")])
    open_chat().say(json.dumps({"from": 8613800138000, "chat": chat.messages}))
    assert json.loads(provider.last.said)["chat"][:4] == chat.messages[:4]


def test_each_turn_of_a_chat_in_a_template_keeps_its_drink(agent, open_chat, play, lines):
    def say(past, message, reply):
        play(open_chat(), [(json.dumps({"history": past, "message": message}, ensure_ascii=False), reply)])

    past = [*lines.sober, lines.drunk[0]]
    say([], *past[0])
    agent.hand(drinkId="whisky")
    say(past[:1], past[1][0], f"{past[1][1]}<proof_drink/>")
    drunk = agent.state()["lifetimeDrinks"]
    say(past[:2], *past[2])
    say(past, lines.question, "Nothing at all, I think.")
    assert agent.state()["lifetimeDrinks"] == drunk > 0
