import pytest

from tests.support.provider import Call, Reply
from tests.support.provider.chat import LONG_CARD, SDK_ERRORS

SWIPES = [
    'A sip, no more. <proof_drink mouths="1"/>',
    "Not tonight. <proof_decline/>",
    "Bottoms up! <proof_drink/>",
    "Let me think about it.",
    '<proof_drink mouths="2"/>',
    "Oh, go on then. <proof_drink/>",
]
MOUTHS = [1, 0, 4, 0, 2, 4]
MOUTHFUL = 1.42


def hand_a_cup(agent):
    return agent.hand(recipe=[{"ingredient": "vodka", "ml": 180}], name="Night Ferry", note="For you")


def mouths_drunk(agent):
    state = agent.state()
    assert state["alcohol"] == pytest.approx(state["lifetimeDrinks"])
    return round(state["lifetimeDrinks"] / MOUTHFUL)


def test_five_regenerates_leave_exactly_the_kept_replys_choice(
    agent, provider, open_chat, protocol, streamed
):
    chat, swipes = open_chat(protocol, streamed), []
    chat.say("Good evening")
    hand_a_cup(agent)
    provider.script(*SWIPES)
    for number, mouths in enumerate(MOUTHS):
        answer = chat.regenerate() if number else chat.say("This is for you")
        assert "<proof" not in answer.text
        assert mouths_drunk(agent) == mouths
        swipes.append(list(chat.turns[-1]))
    assert len({request.body for request in provider.requests[1:]}) == 1
    assert all(words in provider.last.said for words in ("“Night Ferry”", "“For you”", "<proof_drink/>"))
    for kept in (0, 1, 4, 3, 2):
        chat.turns[1:] = [swipes[kept]]
        chat.say(f"How was number {kept}?")
        assert mouths_drunk(agent) == MOUTHS[kept]
        assert provider.last.entries[3].value.replace("\n\n", " ") == SWIPES[kept]


@pytest.mark.parametrize("kept", range(4))
def test_a_regenerate_is_offered_the_cup_again_however_late_it_comes(bar, agent, provider, open_chat, kept):
    chat, swipes = open_chat(), []
    chat.say("Good evening")
    hand_a_cup(agent)
    provider.script(*SWIPES[:4])
    for number in range(4):
        answer = chat.regenerate() if number else chat.say("This is for you")
        assert "“Night Ferry”" in provider.last.said
        assert "<proof" not in answer.text
        swipes.append(list(chat.turns[-1]))
        bar.clock.advance(minutes=35 * (number < 3))
    chat.turns[-1] = swipes[kept]
    chat.say("Well?")
    state = agent.state()
    assert round(state["lifetimeDrinks"] / MOUTHFUL) == MOUTHS[kept]
    assert len(state["offers"]) == (kept == 3)


def test_a_tag_never_drinks_a_cup_that_was_handed_while_the_reply_was_written(
    bar, agent, provider, open_chat
):
    def finish_the_cup_in_hand(_):
        bar.clock.advance(seconds=5)
        agent.hand(drinkId="whisky")
        return "Down it goes. <proof_drink/>"

    chat = open_chat()
    hand_a_cup(agent)
    provider.script(SWIPES[0], finish_the_cup_in_hand)
    chat.say("This is for you")
    chat.say("Finish it")
    state = agent.state()
    assert (round(state["lifetimeDrinks"] / MOUTHFUL), len(state["offers"])) == (4, 1)


def test_the_reader_is_not_told_of_a_drink_that_would_not_go_down(agent, provider, open_chat):
    agent.drink(vodka=360)
    agent.hand(drinkId="whisky")
    before = agent.state()["lifetimeDrinks"]
    provider.script("<proof_drink/>")
    chat = open_chat()
    chat.say("One more")
    assert "*leaves it untouched*" in str(chat.turns[-1])
    assert agent.state()["lifetimeDrinks"] == before


def test_an_agent_is_told_how_to_drink_only_once_it_can(bar, agent, provider, open_chat):
    agent.set(blackout="off")
    agent.drink(vodka=330)
    chat = open_chat()
    while not agent.state()["offers"] or agent.state()["forecast"]["canDrinkAt"]:
        if not agent.state()["offers"]:
            hand_a_cup(agent)
        chat.say("One more?")
        assert "<proof_drink" not in provider.last.text
        bar.clock.advance(minutes=10)
    assert "You cannot drink it now" in provider.last.text
    chat.say("And now?")
    assert "<proof_drink/>" in provider.last.said


def test_the_next_note_tells_what_the_drink_did_once(bar, agent, provider, open_chat):
    agent.set(blackout="off")
    agent.hand(recipe=[{"ingredient": "vodka", "ml": 330}])
    chat = open_chat()
    provider.script("<proof_drink/>")
    chat.say("Drink up")
    chat.say("Well?")
    sick = bar.ctx.packs.get("default").words_in("en").body.events["vomit"]
    (event,) = [wording for wording in sick if wording in provider.last.text]
    assert event in provider.last.said
    chat.say("And now?")
    assert provider.last.text.count(event) == 1


def test_regenerating_the_drink_that_caused_a_blackout_undoes_the_blackout(agent, provider, open_chat):
    chat = open_chat()
    chat.say("Good evening")
    agent.hand(recipe=[{"ingredient": "vodka", "ml": 270}])
    provider.script("<proof_drink/>", "Gladly. <proof_drink/>")
    chat.say("Drink up")
    chat.turns[-1][0] = chat.human("Something else entirely")
    chat.regenerate()
    assert agent.state()["blackout"] == {"stage": "open"}
    chat.say("Hello?")
    assert "Something else entirely" in provider.last.text


def test_other_chats_undo_nothing(agent, provider, open_chat):
    hand_a_cup(agent)
    provider.script("Cheers. <proof_drink/>")
    open_chat(headers={"X-Conversation-Id": "one"}).say("Drink up")
    open_chat(headers={"X-Conversation-Id": "two"}).say("Drink up")
    open_chat().say("Drink up, you")
    assert mouths_drunk(agent) == 4


def test_a_reply_that_failed_midway_drinks_nothing(agent, provider, open_chat):
    hand_a_cup(agent)
    provider.script(Reply(["Cheers <proof_drink/> and", " then"], die_at=-2))
    with pytest.raises(SDK_ERRORS):
        open_chat("chat", True).say("Drink up")
    assert mouths_drunk(agent) == 0


def test_a_tool_drink_that_the_gateway_saw_follows_the_kept_reply_and_others_are_final(
    agent, provider, open_chat, protocol
):
    agent.drink(vodka=45)
    hand_a_cup(agent)
    chat = open_chat(protocol)
    chat.run_tool = lambda call: str(agent.tool("proof_sip", **call.arguments)["partial"])
    provider.script(Reply(calls=[Call("mcp__proofbar__proof_sip", {"mouths": 2})]))
    chat.say("Drink up")
    drinking = list(chat.turns[-1])
    assert mouths_drunk(agent) == 3
    chat.regenerate()
    assert mouths_drunk(agent) == 1
    chat.turns[-1] = drinking
    chat.say("Good, wasn't it?")
    assert mouths_drunk(agent) == 3


@pytest.mark.parametrize("voice", ["details", "quote"])
def test_with_the_voice_on_each_request_still_extends_the_one_before(
    agent, provider, open_chat, protocol, voice
):
    agent.set(voice=voice)
    chat = open_chat(protocol, voice == "quote", system=LONG_CARD)
    written = [f"<inner_voice>Aside {n} & *more*.</inner_voice>\n\nReply {n}." for n in range(4)]
    written[1] += "\n\n<proof_drink/>"
    for number, text in enumerate(written):
        if number == 1:
            hand_a_cup(agent)
        provider.script(Reply(text, thinking="Signed."))
        assert "<inner_voice>" not in chat.say(f"Message {number}").text
    agent.set(voice="off")
    chat.say("Quiet now")
    assert [request.prefix_kept for request in provider.requests] == [1] * 5
    assert [e.value for e in provider.last.entries if (e.role, e.kind) == ("assistant", "text")] == written
    assert provider.last.text.count("at the very start of your reply") == 1
    assert "The inner voice is off" in provider.last.said


def test_in_a_group_chat_only_the_named_character_gets_notes_and_cups(agent, provider, open_chat):
    agent.set(character="Mira")
    hand_a_cup(agent)
    chat, history = open_chat(), []

    def ask(speaker, reply):
        nudge = {"role": "system", "content": f"[Write the next reply only as {speaker}.]"}
        chat.turns = [[*history, nudge]]
        provider.script(reply)
        history.append({"role": "assistant", "content": f"{speaker}: {chat.send().text}"})
        return provider.last.text.count("[Proof state]")

    provider.waived.add("last_role")
    history.append(chat.human("Ann: A round for the table"))
    assert (ask("Bo", "Mine, I think! <proof_drink/>"), mouths_drunk(agent)) == (0, 0)
    assert (ask("Mira", "No, that one is mine. <proof_drink/>"), mouths_drunk(agent)) == (1, 4)
    history.pop()
    assert (ask("Mira", 'Only a little for me. <proof_drink mouths="1"/>'), mouths_drunk(agent)) == (1, 1)
    spoken_to = provider.last
    assert (ask("Bo", "Suit yourself, then."), mouths_drunk(agent)) == (0, 1)
    history.append(chat.human("Ann: How was it?"))
    assert (ask("Mira", "It burns."), mouths_drunk(agent)) == (2, 1)
    assert provider.last.entries[0] == spoken_to.entries[0]
    assert '<proof_drink mouths="1"/>' in provider.last.entries[2].value
