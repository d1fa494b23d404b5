import logging

import pytest

from tests.support.bar import ok
from tests.support.provider import PROTOCOLS, Call, Reply
from tests.support.provider.chat import SDK_ERRORS, Chat

GAP = "[Memory gap]"
SECRET = "The spare key is under the walrus statue by the back door"
ANSWER = "I will never tell a soul about that walrus of yours, I promise"


def user(text):
    return {"role": "user", "content": text}


def assistant(text):
    return {"role": "assistant", "content": text}


@pytest.fixture
def morning_after(provider, open_chat, black_out):
    """A chat of three turns, of which the second is hidden."""
    chat = open_chat()
    chat.say("Good evening")
    with black_out():
        provider.script(ANSWER)
        chat.say(SECRET)
    chat.say("Good morning")
    return chat


def test_a_whole_turn_goes_and_is_stored_nowhere(
    bar, provider, open_chat, black_out, protocol, streamed, caplog
):
    caplog.set_level(logging.DEBUG, "proofbar")
    chat = open_chat(protocol, streamed, system="Be Mira.")
    provider.script(Reply("Evening, you.", thinking="sober thought"))
    chat.say("Good evening")
    with black_out():
        chat.run_tool = lambda call: "walrus result"
        provider.script(
            Reply("walrus aside", [Call("look", {"at": "walrus"})], thinking="walrus thought"), ANSWER
        )
        chat.say(SECRET, image="walrus")
        assert "walrus result" in provider.last.text
        chat.say("A second walrus")
        assert provider.last.text.count("walrus") == 1
    chat.say("Good morning")
    assert "walrus" not in provider.last.text
    assert all(text in provider.last.text for text in ("Be Mira.", "Good evening", "sober thought"))
    assert provider.last.said.startswith(GAP)
    assert provider.last.text.count(GAP) == 1
    chat.say("Coffee?")
    assert provider.last.prefix_kept == 1
    stored = b"".join(path.read_bytes() for path in bar.home.rglob("*") if path.is_file())
    for text in ("walrus", "Good evening", "Evening, you", "Coffee?", "sober thought", "Be Mira"):
        assert text.encode() not in stored
        assert text not in caplog.text


def test_the_turn_in_which_the_drink_was_taken_stays_visible(agent, provider, open_chat):
    chat = open_chat()
    chat.run_tool = lambda call: str(agent.drink(vodka=270)["partial"])
    provider.script(Reply(calls=[Call("pour")]))
    chat.say("Drink this")
    chat.regenerate()
    chat.say(SECRET)
    chat.say("Hello?")
    assert "Drink this" in provider.last.text
    assert "walrus" not in provider.last.text


def test_memory_returns_by_stages_on_time_and_across_restarts(
    bar, agent, provider, open_chat, protocol, streamed
):
    chat = open_chat(protocol, streamed)
    provider.default = Reply("Mm.", thinking="Signed under this view.")
    chat.say("Good evening")
    agent.tool(
        "proof_drink_link", link=bar.link(name="Last Tram", recipe=[{"ingredient": "vodka", "ml": 330}])
    )
    provider.script(Reply(ANSWER, thinking="A secret."))
    chat.say(SECRET)

    def marker_after(**span):
        bar.clock.advance(**span)
        chat.say("And now?")
        return next((line for line in provider.last.text.splitlines() if line.startswith(GAP)), None)

    # 10.4 standard drinks fall below 6 after 88.3 minutes.
    gone = marker_after(minutes=89)
    assert marker_after(hours=11, minutes=59) == gone
    outline = marker_after(minutes=1)
    assert outline.startswith(gone)
    assert all(fact in outline for fact in ("Last Tram", "sick", "day "))
    assert marker_after(hours=23, minutes=59) == outline
    fragments = marker_after(minutes=1)
    scraps = fragments.removeprefix(outline).split("…")[1::2]
    assert len(scraps) == 2
    assert all(scrap in SECRET + ANSWER and 0 < len(scrap) < len(SECRET) / 2 for scrap in scraps)
    bar.restart()
    assert marker_after(hours=23, minutes=59) == fragments
    assert marker_after(minutes=1) is None
    assert all(text in provider.last.text for text in (SECRET, ANSWER))


def test_a_reset_returns_everything_at_once_but_not_within_a_tool_loop(
    agent, provider, open_chat, black_out, protocol, streamed
):
    chat = open_chat(protocol, streamed)
    with black_out():
        chat.say(SECRET)
    chat.run_tool = lambda call: str(agent.tool("proof_reset"))
    provider.script(
        Reply(calls=[Call("proof_reset")], thinking="Enough."), Reply("Sober.", thinking="There.")
    )
    chat.say("Sober up")
    assert provider.last.prefix_kept == 1
    assert "walrus" not in provider.last.text
    chat.say("Do you remember?")
    assert SECRET in provider.last.text
    assert GAP not in provider.last.text


def test_once_the_app_has_dropped_the_turns_recovery_gives_the_facts_alone(bar, provider, morning_after):
    del morning_after.turns[:2]
    bar.clock.advance(hours=40)
    morning_after.say("Remember anything?")
    morning_after.say("Anything else?")
    assert provider.last.text.count("You lost a stretch to drink") == 1
    assert "Scraps come back" not in provider.last.text


RESHAPINGS = {
    "message edited": lambda: [user("Nothing like the walrus before"), assistant(ANSWER)],
    "reply edited": lambda: [user(SECRET), assistant("Another walrus altogether")],
    "both edited": lambda: [user("One walrus"), assistant("Two walruses")],
    "reply cut short": lambda: [user(SECRET), assistant(ANSWER[:43])],
    "reply deleted": lambda: [user(SECRET)],
    "reply deleted and message edited": lambda: [user("One walrus")],
    "message deleted": lambda: [assistant(ANSWER)],
    "message deleted and reply edited": lambda: [assistant("Two walruses")],
    "padded": lambda: [user(f"\u3000 {SECRET}\r\n"), assistant(f"\n\n{ANSWER} ")],
    "named": lambda: [user(f"Ann: {SECRET}"), assistant(f"Mira: {ANSWER}")],
    "reasoning inlined": lambda: [user(SECRET), assistant(f"<think>A walrus!</think>\n{ANSWER}")],
    "as blocks": lambda: [
        user([{"type": "text", "text": SECRET}, {"type": "text", "text": "P.S. walrus"}]),
        assistant(ANSWER),
    ],
}


def test_a_hidden_turn_stays_hidden_however_it_is_reshaped(provider, morning_after):
    evening, _, morning = morning_after.turns
    for name, reshaped in RESHAPINGS.items():
        morning_after.turns = [evening, reshaped(), morning]
        morning_after.say(f"Now {name}")
        assert "walrus" not in provider.last.text, name
        assert all(message["content"] in provider.last.text for message in evening + morning), name


def test_a_hidden_turn_stays_hidden_at_the_head_of_a_window(provider, morning_after):
    _, hidden, morning = morning_after.turns
    for head in (hidden, hidden[1:], [assistant(ANSWER[:43])], [assistant("A walrus, edited")]):
        morning_after.turns = [head, morning]
        morning_after.say("Again")
        assert "walrus" not in provider.last.text


def test_a_hidden_turn_stays_hidden_in_another_protocol_and_chat(provider, open_chat, morning_after):
    for protocol in PROTOCOLS:
        other = open_chat(protocol, headers={"X-Conversation-Id": protocol})
        other.turns = [[other.message("user", SECRET), other.message("assistant", ANSWER)]]
        other.say("What did I say?")
        assert "walrus" not in provider.last.text


def test_a_sober_turn_with_the_same_words_stays_visible(provider, open_chat, morning_after):
    for chat in (morning_after, open_chat()):
        chat.say(SECRET)
        chat.say("Got that?")
        assert provider.last.text.count(SECRET) == 1


def test_among_many_identical_turns_just_the_hidden_ones_go(provider, open_chat, black_out):
    provider.default, chat = "Mm-hm.", open_chat()
    for _ in range(12):
        chat.say("嗯")
    with black_out():
        for _ in range(3):
            chat.say("嗯")
    for _ in range(3):
        chat.say("嗯")
    assert [GAP in entry.value for entry in provider.last.entries[::2]] == [False] * 12 + [True, False, False]


def test_the_attempt_that_is_kept_decides(provider, open_chat, black_out):
    chat = open_chat()
    chat.say("Good evening")
    chat.say("Shall we open the other bottle?")
    with black_out():
        chat.turns[-1][0] = user(f"Shall we open the other bottle, love? {SECRET}")
        provider.script(ANSWER)
        chat.regenerate()
        chat.say("I have sold the boat")
    drunk = list(chat.turns[-1])
    chat.regenerate()
    chat.say("Good morning")
    assert all(sober in provider.last.text for sober in ("open the other bottle", "sold the boat"))
    assert "walrus" not in provider.last.text
    chat.turns[-2:] = [drunk]
    chat.say("Good morning")
    assert "sold the boat" not in provider.last.text


@pytest.mark.parametrize("merged", [False, True])
def test_a_message_whose_request_failed_is_still_hidden(provider, open_chat, black_out, merged):
    chat = open_chat("messages")
    chat.say("Good evening")
    with black_out(), pytest.raises(SDK_ERRORS):
        provider.script(Reply(status=529))
        chat.say(SECRET)
    if merged:
        chat.turns.pop()
    chat.say(f"{SECRET}\n\nGood morning" if merged else "Good morning")
    for _ in range(2):
        assert "walrus" not in provider.last.text
        assert "Good morning" in provider.last.text
        chat.say("Coffee?")


def test_words_that_share_a_message_with_a_hidden_tool_result_stay(provider, open_chat, black_out):
    chat = open_chat("messages")
    chat.turns = [[user(SECRET)]]
    with black_out():
        provider.script(Reply(calls=[Call("look")]))
        answer = chat.send()
    (results,) = chat.results([(answer.calls[0].id, "walrus")])
    results["content"].append({"type": "text", "text": "Stop that. Good morning"})
    chat.turns[0] += [*answer.messages, results]
    chat.send()
    assert [entry.kind for entry in provider.last.entries] == ["text"]
    assert "walrus" not in provider.last.text


def test_a_card_and_a_summary_in_the_user_role_stay(provider, open_chat, black_out):
    chat = open_chat()
    with black_out():
        chat.turns = [[user("Mira keeps a bar by the harbour."), user(SECRET)]]
        chat.finish_turn()
        chat.say("Another walrus")
    chat.say("Good morning")
    assert "harbour" in provider.last.text
    assert "walrus" not in provider.last.text
    chat.turns[0] = [user("So far: they met in the rain.")]
    chat.say("Coffee?")
    assert "met in the rain" in provider.last.text
    assert "walrus" not in provider.last.text


@pytest.mark.parametrize("depth", [0, 1, 2])
@pytest.mark.parametrize("joint", ["\n\n", None])
def test_text_that_moves_with_the_end_of_the_chat_is_the_apps(
    bar, agent, provider, open_chat, black_out, depth, joint, person
):
    chat, history, note = (
        open_chat("messages"),
        [],
        "Author's note. I'm so tired. Write in the present tense.",
    )

    def say(text):
        history.append([user(text)])
        chat.turns = [list(turn) for turn in history]
        target = chat.turns[max(0, len(history) - 1 - depth)]
        parts = [target[0]["content"], note]
        target[0] = user(joint.join(parts) if joint else [{"type": "text", "text": part} for part in parts])
        history[-1] += chat.send().messages
        assert provider.last.text.count(note) == 1

    say("Good evening")
    bar.clock.advance(hours=3)
    say("A quiet night")
    with black_out():
        say(SECRET)
        say("Another walrus")
    for text in ("Good morning", "Coffee?", "Toast?"):
        say(text)
        assert "walrus" not in provider.last.text
        assert text in provider.last.text
    assert ok(bar.owner.get(f"{person}/state"))["energy"] is None


def test_a_summary_and_a_token_count_see_the_same_blackout_and_record_nothing(
    bar, agent, provider, open_chat, black_out
):
    chat = open_chat("responses")
    chat.say("Good evening")
    with black_out():
        chat.say(SECRET)
    before = ok(bar.owner.get(f"/api/agents/{agent.id}/notes"))
    chat.sdk.responses.compact(model="m", input=chat.messages)
    plain = [
        user("Good evening"),
        assistant(chat.messages[1]["content"][0]["text"]),
        user(SECRET),
        assistant("Oh"),
    ]
    open_chat("messages").sdk.messages.count_tokens(model="m", messages=[*plain, user("Hello")])
    quiet = Chat(f"{bar.url}/quiet", agent.key, "responses")
    quiet.turns = list(chat.turns)
    quiet.say("Sum this up")
    for request in provider.requests[-3:]:
        assert "walrus" not in request.text
        assert "Good evening" in request.text
    assert ok(bar.owner.get(f"/api/agents/{agent.id}/notes")) == before


def test_a_soft_blackout_cuts_nothing_and_the_dashboard_says_so(bar, agent, provider, morning_after):
    def latest():
        return ok(bar.owner.get(f"/api/agents/{agent.id}/traffic"))["latest"]

    assert (latest()["hiddenTurns"], latest()["enforced"]) == (1, True)
    morning_after.turns = []
    morning_after.say(f"Ann: Good evening\n\nMira: Hello\n\nAnn: {SECRET}\n\nMira: {ANSWER}\n\nAnn: Well?")
    assert ("walrus" in provider.last.text, latest()["enforced"]) == (False, True)
    agent.set(blackout="soft")
    morning_after.turns = [[user(SECRET), assistant(ANSWER)]]
    morning_after.say("And now?")
    assert SECRET in provider.last.text
    assert latest()["softBecause"] == "setting"


def test_the_owner_can_ask_which_messages_the_model_cannot_see(bar, agent, morning_after):
    for messages in (morning_after.messages, morning_after.messages[:4]):
        assert ok(bar.owner.post(f"/api/agents/{agent.id}/unseen", json={"messages": messages})) == {
            "hidden": [2, 3]
        }


def test_another_agent_is_not_blacked_out(bar, provider, morning_after):
    other = Chat(bar.url, bar.add_agent(upstream=provider.upstream).key)
    other.turns = morning_after.turns
    other.say("Hello")
    assert provider.last.body == other.wire.sent
