import pytest

from tests.support.bar import ok, refusal
from tests.support.people import evidence, report, state
from tests.support.provider.chat import Chat
from tests.support.receiver import Receiver, eventually


@pytest.mark.parametrize("days", [1, 3650])
def test_after_a_jump_back_the_body_carries_on_and_hidden_turns_stay_hidden(bar, provider, days):
    agent = bar.add_agent(upstream=provider.upstream, person="me")
    agent.drink(vodka=270)
    chat = Chat(bar.url, agent.key, "chat", False)
    chat.say("I'm so tired. The password is swordfish.")
    before = agent.state()
    bar.clock.advance(days=-days)
    after = agent.state()
    assert (after["alcohol"], after["blackout"]) == (pytest.approx(before["alcohol"]), before["blackout"])
    assert state(bar)["energy"] is None
    for text in ("What did I say?", "I'm so anxious."):
        chat.say(text)
        assert "swordfish" not in provider.last.text
    assert state(bar)["stress"]["band"] == "high"
    bar.clock.advance(hours=20)
    assert agent.state()["alcohol"] == 0


def test_a_jump_forward_is_time_that_passed_and_the_way_back_is_open(bar):
    agent, link = bar.add_agent(person="me"), bar.link(drinkId="whisky")
    agent.drink(vodka=270)
    lifetime = agent.state()["lifetimeDrinks"]
    ok(agent.http.post("/api/person/evidence", json=evidence(report(bar.clock()))))
    bar.clock.advance(days=3650)
    now = agent.state()
    assert (now["alcohol"], now["states"], now["lifetimeDrinks"]) == (0, [], lifetime)
    assert state(bar)["energy"] is None
    assert refusal(agent.try_tool("proof_drink_link", link=link)) == (410, "link_expired")
    agent.drink(vodka=45)
    bar.clock.advance(days=-3650)
    agent.tool("proof_drink_link", link=link)
    bar.clock.advance(days=1)
    assert agent.state()["alcohol"] == 0


@pytest.mark.parametrize("minutes", [5, 600], ids=["while it is open", "next morning"])
def test_a_drink_while_the_clock_is_ahead_leaves_hidden_turns_hidden_until_their_time(bar, provider, minutes):
    agent, twin = (bar.add_agent(upstream=provider.upstream) for _ in range(2))
    for each in (agent, twin):
        each.drink(vodka=270)
    chat = Chat(bar.url, agent.key, "chat", False)
    chat.say("The password is swordfish.")
    bar.clock.advance(days=365)
    agent.drink(vodka=45)
    bar.clock.advance(days=-365, minutes=minutes)
    while twin.state()["blackout"]:
        chat.say("What did I say?")
        assert "The password is swordfish" not in provider.last.text
        bar.clock.advance(hours=7)
    chat.say("And now?")
    assert "The password is swordfish" in provider.last.text


def test_a_source_whose_clock_is_ahead_is_told_to_check_it(bar):
    agent, sent = bar.add_agent(person="me"), evidence(report(bar.clock()))
    bar.clock.advance(hours=-1)
    assert "clock" in agent.http.post("/api/person/evidence", json=sent).json()["error"]["message"]


def test_a_jump_back_does_not_strand_the_outbox(bar):
    with Receiver() as receiver:
        receiver.script(503)
        agent = bar.add_agent(respond=True, webhook={"url": receiver.url})
        assert agent.tool("respond", text="Late")["status"] == "queued"
        bar.clock.advance(days=-1)
        eventually(lambda: receiver.replies == ["Late"] * 2)
