"""The first turn of a chat, which has no history to be known by."""

import json

import pytest

from tests.history.evenings import CARD, ENGLISH, user

GREETINGS = {
    "en": ("Good evening darling", "Good evening darling, how was your day?"),
    "zh": ("晚上好宝贝", "晚上好宝贝，今天过得怎么样？"),
}


@pytest.mark.parametrize("then", ["drink", "blackout"])
def test_a_greeting_that_the_model_once_echoed_still_opens_a_chat(
    bar, agent, open_chat, play, black_out, lines, leaked, then
):
    hello, echo = GREETINGS[lines.language]
    play(open_chat(system=CARD), [(hello, echo)])
    bar.clock.advance(hours=24)
    if then == "drink":
        agent.hand(drinkId="beer")
        play(open_chat(system=CARD), [(hello, "Cheers. <proof_drink/>")])
        assert agent.state()["lifetimeDrinks"] > 0
        return
    with black_out():
        chat = play(open_chat(system=CARD), [(f"{hello}, {lines.drunk[1][0]}", lines.drunk[1][1])])
    chat.say(lines.question)
    assert leaked() == []


def test_several_messages_that_open_a_chat_in_a_blackout_all_go(open_chat, play, black_out, lines, leaked):
    play(open_chat(system=CARD), lines.sober)
    chat = open_chat(system=CARD)
    with black_out():
        chat.turns = [[user(lines.drunk[0][0]), user(lines.drunk[1][0]), user(lines.hello)]]
        chat.finish_turn()
    chat.say(lines.question)
    assert leaked() == []


def test_a_drunk_second_reply_to_an_older_first_message_leaves_the_message(
    bar, provider, open_chat, play, black_out, lines
):
    chat = play(open_chat(system=CARD), [(lines.news, "You will do very well.")])
    bar.clock.advance(hours=2)
    with black_out():
        provider.script(lines.drunk[2][1])
        chat.regenerate()
    chat.say(lines.question)
    assert lines.news in provider.last.text


@pytest.mark.parametrize(
    "message",
    ["[21:0{}] 🥃", "晚上9点{}分 给你的", "({} minutes ago) For you", "For you\n[message_id: {}]"],
    ids=["emoji", "Chinese time", "relative time", "id"],
)
def test_a_restamped_regenerate_of_a_first_message_takes_its_drink_back(agent, open_chat, play, message):
    agent.hand(drinkId="whisky")
    for n, reply in enumerate(["Down it goes. <proof_drink/>", "Not just yet, thank you."]):
        play(open_chat(), [(message.format(n + 2), reply)])
    assert agent.state()["lifetimeDrinks"] == 0


def test_a_chat_with_another_card_and_the_same_opener_undoes_no_drink(bar, agent, open_chat, play, lines):
    agent.hand(drinkId="whisky")
    play(open_chat(system=CARD), [(lines.hello, "Cheers to you. <proof_drink/>")])
    bar.clock.advance(minutes=10)
    play(open_chat(system="You help with spreadsheets."), [(lines.hello, "Hello.")])
    assert agent.state()["lifetimeDrinks"] > 0


def test_a_new_chat_in_an_app_that_asks_for_json_replies_hides_its_first_exchange(
    open_chat, play, black_out, lines, leaked
):
    chat = open_chat(system=f"{CARD} Reply in JSON.", response_format={"type": "json_object"})
    play(chat, [(a, json.dumps({"say": b}, ensure_ascii=False)) for a, b in lines.sober])
    chat.turns = []
    with black_out():
        play(chat, [(a, json.dumps({"say": b}, ensure_ascii=False)) for a, b in lines.drunk])
    chat.say(lines.question)
    assert leaked() == []


@pytest.mark.parametrize(
    "system",
    [
        "Time: 2026-12-31T21:07:1{0}.48{0}Z\n" + CARD,
        "现在是21点07分1{}秒。",
        "Battery: 8{}%",
        "You are model {}.",
    ],
    ids=["ISO time", "seconds", "battery", "model"],
)
def test_a_first_turn_regenerated_under_a_changing_prompt_takes_its_drink_back(
    agent, open_chat, play, system
):
    agent.hand(drinkId="whisky")
    for n, reply in enumerate(["Down it goes. <proof_drink/>", "Not just yet, thank you."]):
        play(open_chat(system=system.format(n + 2)), [("I poured this one for you", reply)])
    assert agent.state()["lifetimeDrinks"] == 0


def test_a_short_card_in_the_user_role_stays(bar, provider, open_chat, play, black_out, lines, latest):
    card = {"en": "Sam is a night nurse, allergic to peanuts.", "zh": "小山是夜班护士，对花生过敏。"}[
        lines.language
    ]
    chat = open_chat(system="Stay in character.")
    chat.turns = [[user(card)]]
    with black_out():
        play(chat, lines.drunk)
    chat.say(lines.question)
    assert card in provider.last.text
    assert latest()["softBecause"] == "flattened"

    bar.clock.advance(days=4)
    chat.turns = [[user(card)]]
    with black_out():
        play(chat, lines.drunk[::-1])
    chat.say(lines.question)
    assert card in provider.last.text and latest()["enforced"]


def test_a_json_task_under_the_chats_own_prompt_is_a_side_request(agent, provider, open_chat, play, lines):
    system = "You are a helpful assistant."
    play(open_chat(system=system), lines.sober)
    agent.hand(drinkId="whisky")
    task = open_chat(system=system, response_format={"type": "json_object"})
    task.say(f"Give the mood as JSON: {lines.sober[1][0]}")
    assert lines.note not in provider.last.text


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("[hugs you]...", "[shows you the ring]..."),
        ("今天的心情：😭", "我跟他分手了：😭"),
        ("晚安:D", "我怀孕了:D"),
    ],
)
def test_another_opener_undoes_no_drink(agent, open_chat, play, first, second):
    agent.hand(drinkId="whisky")
    play(open_chat(system=CARD), [(first, "Cheers. <proof_drink/>")])
    play(open_chat(system=CARD), [(second, "I hear you.")])
    assert agent.state()["lifetimeDrinks"] > 0


def test_a_first_message_that_the_app_drafted_is_hidden(provider, open_chat, play, black_out):
    draft = (
        "\n".join(a for a, _ in ENGLISH.drunk)
        + "\nI have been meaning to tell you this for such a very long time."
    )
    with black_out():
        play(open_chat(system=CARD, headers={"X-Proof-Quiet": "1"}), [("Write my next message", draft)])
        chat = play(open_chat(system=CARD), [(f"{draft}\nSo there.", "Oh my, what a night.")])
    chat.say(ENGLISH.question)
    assert ENGLISH.leaked(provider.last.text) == []
