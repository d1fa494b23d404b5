"""The shapes in which Claude Code, Codex and Hermes send their history."""

from tests.support.bar import ok
from tests.support.provider import Call, Reply

SECRET = "The spare key is under the walrus statue"
CODEX_SUMMARY = "Another language model started to solve this problem and left this summary."


def user(*texts):
    return {"role": "user", "content": [{"type": "text", "text": text} for text in texts]}


def reminder(text):
    return f"<system-reminder>\n{text}\n</system-reminder>"


def test_claude_code_keeps_its_context_when_the_first_turn_is_hidden(provider, open_chat, black_out):
    chat = open_chat("messages")
    with black_out():
        mention = reminder("Result of calling the Read tool: walrus.txt")
        chat.turns = [
            [user(reminder("Project rules"), mention, SECRET), {"role": "system", "content": "Environment"}]
        ]
        chat.finish_turn()
    chat.turns.append([user("Good morning"), {"role": "system", "content": "The date"}])
    chat.finish_turn()
    assert "walrus" not in provider.last.text
    assert [message["role"] for message in provider.last.json["messages"]] == ["user", "system", "system"]
    assert all(text in provider.last.text for text in ("Project rules", "Environment", "Good morning"))


def test_a_reminder_after_a_tool_result_opens_no_turn(agent, provider, open_chat):
    chat = open_chat("messages")
    chat.turns = [[user("Drink this")]]
    provider.script(Reply(calls=[Call("pour")], thinking="Gladly."))
    answer = chat.send()
    agent.drink(vodka=270)
    (results,) = chat.results([(answer.calls[0].id, "Drunk")])
    results["content"] += user(reminder("Mind the list of tasks"))["content"]
    chat.turns[0] += [*answer.messages, results]
    chat.finish_turn()
    assert provider.last.body == chat.wire.sent
    chat.say("Hello?")
    assert provider.last.prefix_kept == 1


def test_a_hidden_message_stays_hidden_when_codex_brings_it_back_after_compacting(
    provider, open_chat, black_out
):
    chat = open_chat("responses", headers={"session-id": "one"})
    chat.say("Good evening")
    with black_out():
        chat.say(SECRET)
        chat.say("walrus")
    chat.say("Good morning")
    chat.say("You are performing a CONTEXT CHECKPOINT COMPACTION. Sum up.")
    assert "walrus" not in provider.last.text
    chat.turns = [[*(turn[0] for turn in chat.turns[:-1]), chat.human(CODEX_SUMMARY)]]
    for text in ("Coffee?", "Toast?"):
        chat.say(text)
        assert "walrus" not in provider.last.text
        assert all(
            kept in provider.last.text for kept in ("Good evening", "Good morning", CODEX_SUMMARY, text)
        )


def test_compacting_in_a_tool_loop_undoes_no_drink(agent, provider, open_chat):
    chat = open_chat("responses", headers={"session-id": "one"})
    chat.run_tool = lambda call: str(agent.tool("proof_drink", drinkId="whisky")["partial"])
    provider.script(Reply(calls=[Call("proof_drink")]))
    chat.say("Have a whisky")
    chat.turns = [[chat.turns[0][0], chat.human(CODEX_SUMMARY)]]
    chat.send()
    assert agent.state()["lifetimeDrinks"] > 0


def test_a_hermes_sub_agent_stays_sober_and_senses_nothing(bar, agent, provider, open_chat, person):
    agent.drink(vodka=90)
    system = "Rules. " * 2000 + "You are a focused subagent working on a specific delegated task."
    chat = open_chat(system=system)
    provider.script(Reply(calls=[Call("look")]))
    chat.say("I'm so tired")
    assert provider.last.body == chat.wire.sent
    assert ok(bar.owner.get(f"{person}/state"))["energy"] is None
