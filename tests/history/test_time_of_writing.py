"""An exchange is hidden by when it was written, and known again by its reply."""

import json
import re

import pytest

from tests.history.evenings import CARD, ENGLISH, assistant, user
from tests.support.bar import ok
from tests.support.provider import Call, Reply
from tests.support.provider.chat import SDK_ERRORS

RESTYLINGS = {
    "time": lambda text, n: f"[21:{n:02}] {text}",
    "date and name": lambda text, n: f"[2026-03-{n + 1:02} 9:{n:02} PM] Sam: {text}",
    "Chinese date": lambda text, n: f"【3月{n + 1}日 21:{n:02}】{text}",
    "time after": lambda text, n: f"{text} (21:{n:02})",
    "time on a line": lambda text, n: f"Sent on Friday at 21:{n:02}\n{text}",
    "no asterisks": lambda text, n: text.replace("*", ""),
    "no actions": lambda text, n: re.sub(r"\*.*?\* ", "", text),
    "HTML": lambda text, n: "<p>{}</p>".format(re.sub(r"\*(.*?)\*", r"<em>\1</em>", text)),
    "quoted": lambda text, n: f"“{text}”",
}


def restyled(turns, style, n):
    return [[each | {"content": style(each["content"], n)} for each in turn] for turn in turns]


def test_hidden_turns_stay_hidden_and_sober_ones_stay_in_any_style(provider, evening, lines):
    turns = evening.turns
    for n, (name, style) in enumerate(RESTYLINGS.items()):
        evening.turns = restyled([*turns, [user(lines.question)]], style, n)
        evening.send()
        assert (lines.leaked(provider.last.text), lines.missing(provider.last.text)) == ([], []), name
        assert lines.question in provider.last.said, name


@pytest.mark.parametrize("style", ["time", "date and name", "time after", "no asterisks"])
def test_a_restyled_regenerate_takes_its_drink_back(agent, provider, open_chat, play, lines, style):
    chat = play(open_chat(), lines.sober[:1])
    turns = [*chat.turns, [user(lines.drunk[0][0])]]
    agent.hand(drinkId="whisky")
    for n, reply in enumerate(["Down it goes. <proof_drink/>", "Not just yet, thank you."]):
        chat.turns = restyled(turns, RESTYLINGS[style], n) if n or "time" in style else turns
        provider.script(reply)
        chat.send()
        assert (agent.state()["lifetimeDrinks"] > 0) == (n == 0)


@pytest.mark.parametrize("same_reply", [False, True])
def test_a_new_chat_that_opens_like_a_hidden_one_is_whole(
    bar, provider, open_chat, play, black_out, lines, same_reply
):
    with black_out():
        old = play(open_chat(), [(lines.hello, f"{lines.hello}~"), lines.drunk[0]])
    bar.clock.advance(hours=14)
    new = play(open_chat(), [(lines.hello, f"{lines.hello}~" if same_reply else "Morning!"), *lines.sober])
    for request, count in zip(provider.requests[-3:], (1, 3, 5), strict=True):
        assert (len(request.entries), lines.gap in request.text) == (count, False)
    old.say(lines.question)
    assert len(provider.last.entries) == 1
    new.say(lines.news)
    assert len(provider.last.entries) == 7


@pytest.mark.parametrize("lost", ["failed", "deleted", "all deleted"])
def test_a_sober_message_inherits_nothing_from_a_drunk_one_in_its_place(
    bar, provider, open_chat, play, black_out, lines, lost
):
    chat = play(open_chat("messages"), lines.sober)
    with black_out():
        play(chat, lines.drunk[:2])
        if lost == "failed":
            with pytest.raises(SDK_ERRORS):
                play(chat, [(lines.drunk[2][0], Reply(status=500))])
    del chat.turns[2 if lost == "all deleted" else -1 :]
    bar.clock.advance(hours=8)
    play(chat, [(lines.news, "OK")])
    for text in (lines.hello, lines.question):
        chat.say(text)
        assert all(each in provider.last.text for each in (lines.news, "OK"))
        assert lines.leaked(provider.last.text) == []


@pytest.mark.parametrize("nudge", [None, "system", "user"])
def test_the_companion_speaks_first_next_morning_and_that_stays(bar, provider, evening, lines, nudge):
    provider.waived.add("last_role")
    bar.clock.advance(hours=8)
    evening.turns.append([{"role": nudge, "content": "[Send Sam a message.]"}] if nudge else [])
    provider.script(lines.news)
    evening.turns[-1] = evening.send().messages
    assert lines.leaked(provider.last.text) == []
    for text in (lines.hello, lines.question):
        evening.say(text)
        assert (lines.news in provider.last.text, lines.leaked(provider.last.text)) == (True, [])


def test_chats_that_share_example_exchanges_stay_apart(agent, provider, open_chat, play, black_out, lines):
    def with_examples():
        chat = open_chat()
        chat.turns = [[user(message), assistant(reply)] for message, reply in lines.sober]
        return chat

    agent.hand(drinkId="beer")
    first = play(with_examples(), [("Have this one on me", "Gladly, and thank you. <proof_drink/>")])
    drinks = agent.state()["lifetimeDrinks"]
    second = play(with_examples(), [(lines.news, "You will do very well.")])
    assert agent.state()["lifetimeDrinks"] == drinks > 0
    with black_out():
        third = play(with_examples(), lines.drunk)
    fourth = play(with_examples(), [(lines.hello, "Right here.")])
    for chat, count in ((first, 7), (second, 7), (third, 5), (fourth, 7)):
        chat.say(lines.question)
        assert (lines.leaked(provider.last.text), lines.missing(provider.last.text)) == ([], [])
        assert len(provider.last.entries) == count


def test_a_line_that_moves_to_a_later_message_is_still_the_persons(
    provider, open_chat, play, black_out, lines
):
    chat, (secret, reply) = play(open_chat(), lines.sober), lines.drunk[2]
    with black_out():
        play(chat, [(f"{lines.drunk[0][0]}\n{secret}", lines.drunk[0][1])])
        chat.turns[-1][0] = user(lines.drunk[0][0])
        play(chat, [lines.drunk[1], (f"{lines.hello}\n{secret}", reply)])
    chat.say(lines.question)
    assert lines.leaked(provider.last.text) == []
    chat.system = f"Memories: {secret}"
    chat.say(lines.news)
    assert lines.leaked(provider.last.text) == []


def test_a_drunk_second_reply_goes_and_the_sober_message_stays(
    provider, open_chat, play, black_out, lines, protocol
):
    chat = play(open_chat(protocol), [*lines.sober, (lines.news, "You will do very well.")])
    sober = list(chat.turns[-1])
    with black_out():
        provider.script(lines.drunk[2][1])
        chat.regenerate()
    chat.say(lines.question)
    assert (lines.news in provider.last.text, lines.leaked(provider.last.text)) == (True, [])
    chat.turns[-2:] = [sober]
    chat.say(lines.hello)
    assert ("You will do very well." in provider.last.text, lines.gap in provider.last.text) == (True, False)


def test_a_tool_loop_keeps_the_verdict_of_its_first_request(bar, agent, provider, open_chat, play, lines):
    chat = play(open_chat("messages"), lines.sober)
    agent.drink(vodka=270)
    chat.run_tool = lambda call: str(bar.clock.advance(minutes=90))
    provider.script(Reply(calls=[Call("wait")], thinking="A while."))
    play(chat, [lines.drunk[0], (lines.news, "OK")])
    assert lines.leaked(provider.last.text) == []


@pytest.mark.parametrize(
    "joint", [" ", "", "\n\n", None], ids=["space", "mid-clause", "paragraph", "message"]
)
@pytest.mark.parametrize("drunk_first", [False, True])
def test_a_continue_is_judged_for_the_added_text_alone(
    provider, open_chat, play, black_out, lines, drunk_first, joint
):
    provider.waived.add("last_role")
    sober, drunk = lines.sober[1][1], lines.drunk[2][1]
    first, added = (drunk, sober) if drunk_first else (sober, drunk)
    first = first if joint != "" else first[:-1]
    chat = play(open_chat(), lines.sober[:1])

    def go_on():
        provider.script(added)
        chat.send()
        chat.turns[-1][1:] = map(assistant, [first, added] if joint is None else [first + joint + added])

    if not drunk_first:
        play(chat, [(lines.news, first)])
    with black_out():
        play(chat, [(lines.drunk[2][0], first)]) if drunk_first else go_on()
    if drunk_first:
        go_on()
        assert lines.leaked(provider.last.text) == []
    for text in (lines.hello, lines.question):
        chat.say(text)
        assert (sober[:-1] in provider.last.text, lines.leaked(provider.last.text)) == (True, [])
        assert (lines.news in provider.last.text) != drunk_first


@pytest.mark.parametrize("reply", ["", "…", "I'm sorry, but I can't help with that request."])
def test_an_empty_or_stock_reply_identifies_nothing(provider, open_chat, play, black_out, lines, reply):
    provider.waived.add("empty_text")
    chat = play(open_chat(), [(lines.sober[0][0], reply)])
    with black_out():
        play(chat, [(message, reply) for message, _ in lines.drunk])
    play(chat, [(lines.sober[1][0], reply), (lines.news, reply), (lines.question, reply)])
    assert all(each in provider.last.text for each in (lines.sober[0][0], lines.sober[1][0], lines.news))
    assert lines.leaked(provider.last.text) == []


def test_a_prefill_identifies_nothing(provider, open_chat, black_out, lines):
    provider.waived.add("last_role")
    chat, prefill = open_chat("messages"), "Understood, I will stay in character as Jin.\n"

    def say(exchanges):
        for message, reply in exchanges:
            chat.turns.append([user(message), assistant(prefill.strip())])
            provider.script(reply)
            chat.turns[-1][1] = assistant(prefill + chat.send().text)
            assert provider.last.entries[-1].value == prefill.strip()

    say(lines.sober[:1])
    with black_out():
        say(lines.drunk)
    say([lines.sober[1], (lines.question, "No idea.")])
    assert (lines.leaked(provider.last.text), lines.missing(provider.last.text)) == ([], [])


def test_a_reply_that_is_resent_in_the_user_role_is_not_the_persons(bar, open_chat, play, person):
    chat = play(open_chat(), [("Tell me about your day", "I'm so tired. The cellar flooded again, and")])
    chat.turns[-1][1] = user(chat.turns[-1][1]["content"])
    chat.send()
    assert ok(bar.owner.get(f"{person}/state"))["energy"] is None
    chat.turns[-1][1] = user("I'm so tired. My own day was no better")
    chat.send()
    assert ok(bar.owner.get(f"{person}/state"))["energy"] is not None


def test_two_sober_messages_after_a_deleted_drunk_exchange_both_arrive(bar, provider, evening, lines):
    del evening.turns[-1]
    bar.clock.advance(hours=8)
    evening.turns.append([user(lines.news)])
    evening.say(lines.question)
    assert lines.news in provider.last.text


@pytest.mark.parametrize(
    "message", ["[21:0{}] 🥃", "晚上9点{}分 我周五有个面试"], ids=["emoji", "Chinese time"]
)
def test_a_restamped_sober_message_outlives_its_drunk_second_reply(
    provider, open_chat, play, black_out, message
):
    chat = play(open_chat(), [*ENGLISH.sober, (message.format(1), "You will do very well.")])
    with black_out():
        del chat.turns[-1]
        play(chat, [(message.format(2), ENGLISH.drunk[2][1])])
    chat.say(ENGLISH.question)
    assert message.format(2) in provider.last.text


@pytest.mark.parametrize(
    ("label", "drunk"),
    [("[21:07] ", [("🥺", "🍷🍷"), ("😭", "💋")]), ("小山:", [("kiss me", "mwah"), ("harder", "sure")])],
    ids=["emoji and a time", "a name and a bare colon"],
)
def test_short_hidden_exchanges_stay_hidden_under_a_label(provider, open_chat, play, black_out, label, drunk):
    chat = play(open_chat(), ENGLISH.sober)
    with black_out():
        play(chat, drunk)
    chat.turns = [[each | {"content": label + each["content"]} for each in turn] for turn in chat.turns]
    chat.say(label + ENGLISH.question)
    assert [line for pair in drunk for line in pair if line in provider.last.text] == []


def test_a_status_block_in_every_reply_names_no_attempt(provider, open_chat, play, black_out, lines):
    status = "\n[Location: the harbour bar]\n[Wearing: a white linen shirt]\n[Mood: relaxed and affectionate]"
    with black_out():
        play(open_chat(system=CARD), [(lines.drunk[0][0], lines.drunk[0][1] + status)])
    older = open_chat(system=CARD)
    older.turns = [[user(lines.news), assistant(f"Good luck.{status}")]]
    older.say(lines.question)
    assert lines.news in provider.last.text


TWINS = [("明天早上7点30分叫我", "明天晚上9点15分叫我"), ("7:30?", "9:15?"), ("[roll: 3]", "[roll: 20]")]


@pytest.mark.parametrize(("sober", "drunk"), TWINS)
def test_a_drunk_rewrite_of_a_sober_message_is_hidden(provider, open_chat, play, black_out, sober, drunk):
    chat = play(open_chat(system=CARD), [*ENGLISH.sober, (sober, "I hear you, my dear.")])
    with black_out():
        del chat.turns[-1]
        play(chat, [(drunk, ENGLISH.drunk[2][1])])
    chat.say(ENGLISH.question)
    assert drunk not in provider.last.text


def test_a_message_sent_twice_is_no_resent_reply(bar, agent, provider, open_chat, play, lines):
    love = {"en": "Good night my love", "zh": "晚安宝贝"}[lines.language]
    chat = play(open_chat(system=CARD), [(love, f"*smiles*\n{love}."), *lines.sober])
    bar.clock.advance(hours=24)
    agent.hand(drinkId="whisky")
    chat.turns.append([user(love)])
    chat.say(love)
    assert lines.note in json.loads(provider.last.body)["messages"][-1]["content"]
