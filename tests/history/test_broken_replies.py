"""The body follows what is on the person's screen when a reply is stopped, fails or is tried again."""

import threading
import time

import pytest

from tests.history.evenings import assistant, user
from tests.support.bar import ok
from tests.support.provider import PATHS, Call, Reply
from tests.support.provider.chat import SDK_ERRORS


@pytest.mark.parametrize("keeps", [True, False])
def test_a_stream_that_is_stopped_after_the_tag_drinks_if_its_text_is_kept(
    bar, agent, provider, open_chat, play, lines, keeps
):
    chat, (message, reply) = play(open_chat(), lines.sober[:1]), lines.sober[1]
    agent.hand(drinkId="whisky")
    provider.script(
        Reply([reply, "<proof_drink/>", " Ahh", " and", " more"], hold=threading.Event(), hold_at=5)
    )
    body = {"model": "m", "stream": True, "messages": [*chat.messages, user(message)]}
    with agent.http.stream("POST", PATHS["chat"], json=body) as response:
        next(line for line in response.iter_lines() if "Ahh" in line)
    assert provider.last.abandoned.wait(30)
    while ok(bar.owner.get(f"/api/agents/{agent.id}/traffic"))["requests"] < 2:
        time.sleep(0.01)
    chat.turns.append([user(message), assistant(f"{reply} Ahh")][: 1 + keeps])
    chat.say(lines.question)
    assert (agent.state()["lifetimeDrinks"] > 0) == keeps


@pytest.mark.parametrize("fault", [{"status": 500}, {"status": 429}, {"die_at": 0}, {"die_at": -2}], ids=str)
def test_after_a_failed_regenerate_the_kept_replys_drink_stands_at_once(
    agent, provider, open_chat, protocol, fault
):
    chat = open_chat(protocol, True)
    agent.hand(drinkId="whisky")
    provider.script("Down it goes. <proof_drink/>", Reply("Not for me, thank you.", **fault))
    chat.say("This is for you")
    before = agent.state()
    with pytest.raises(SDK_ERRORS):
        chat.regenerate()
    after = agent.state()
    assert (after["lifetimeDrinks"], after["offers"]) == (before["lifetimeDrinks"], [])
    assert after["lifetimeDrinks"] > 0


@pytest.mark.parametrize(
    "name", ["mcp__proofbar__proofDrink", "proofbar-proof_drink", "proof_drink_mcp_proofbar"]
)
def test_three_regenerates_of_a_tool_drink_leave_one_drink(agent, provider, open_chat, name):
    chat, drinks = open_chat(), set()
    chat.run_tool = lambda call: str(bool(agent.tool("proof_drink", **call.arguments)))
    for again in range(4):
        provider.script(Reply(calls=[Call(name, {"drink_id": "whisky"})]))
        chat.regenerate() if again else chat.say("Have a whisky")
        drinks.add(agent.state()["lifetimeDrinks"])
    assert len(drinks) == 1
    assert drinks.pop() > 0
