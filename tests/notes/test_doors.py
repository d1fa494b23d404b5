"""The gateway, the hooks and MCP tell the same things."""

import msgspec
import pytest

from proofbar.packs import builtin_pack
from tests.support.bar import ok
from tests.support.provider.chat import Chat

WORDS = builtin_pack().words_in("en").body
SICK = "threw up many hours ago"


@pytest.fixture
def agent(bar, provider):
    return bar.add_agent(upstream=provider.upstream)


def hook_note(agent, told=""):
    return ok(agent.http.post("/api/person/note", json={"told": told}))


@pytest.fixture(params=["gateway", "hook", "mcp"])
def door(request):
    return request.param


@pytest.fixture
def next_note(door, bar, agent, provider):
    """The note of one chat's next turn."""
    chat, turns, told = Chat(bar.url, agent.key), iter(range(99)), [""]

    def by_gateway():
        chat.say(message := f"Message {next(turns)}")
        return provider.last.said.rpartition(message)[2].strip()

    def by_hook():
        note = hook_note(agent, told[-1])
        told.append(note["told"])
        return note["text"]

    return {"gateway": by_gateway, "hook": by_hook, "mcp": lambda: agent.tool("proof_turn_context")["text"]}[
        door
    ]


def test_a_second_chat_knows_what_was_drunk_and_that_care_comes_first(agent, next_note):
    for _ in range(3):
        agent.tool("proof_drink", drinkId="espresso")
    marker, instruction, cause, _feelings = next_note().splitlines()
    assert (marker, instruction) == (WORDS.marker, f"{WORDS.instruction} {WORDS.care}")
    assert cause.startswith("You had three “Espressos” in the last half hour. Your ")


def test_being_sick_at_night_is_told_once_in_the_morning(bar, agent, next_note):
    agent.drink(vodka=360)
    bar.clock.advance(hours=9)
    assert SICK in next_note()
    bar.clock.advance(hours=6)
    assert SICK not in next_note()


def test_a_chat_that_read_of_it_in_a_tools_result_is_not_told_again(bar, agent):
    (event,) = agent.drink(vodka=360)["events"]
    first = hook_note(agent)
    bar.clock.advance(hours=9)
    assert event["text"] not in first["text"]
    assert "hungover" in (text := hook_note(agent, first["told"])["text"]) and SICK not in text


@pytest.mark.parametrize("hours", [26, 24 * 9])
def test_the_return_of_a_memory_is_marked(bar, agent, next_note, hours):
    agent.drink(vodka=270)
    bar.clock.advance(hours=37)
    assert WORDS.states["fragments"] in next_note()
    bar.clock.advance(hours=hours)
    assert WORDS.states["remembered"] in next_note()
    assert next_note() == ""


@pytest.fixture
def sliding(bar, agent, provider):
    """The note of the next turn in a chat whose app sends only its last few turns."""
    chat, turns = Chat(bar.url, agent.key), iter(range(99))

    def next_note(again=False):
        del chat.turns[: -4 if again else -3]
        chat.regenerate() if again else chat.say(f"Message {next(turns)}.")
        return provider.last.said.rpartition("Message ")[2]

    for _ in range(4):
        next_note()
    return next_note


def test_an_event_is_not_told_again_when_old_notes_are_dropped(bar, agent, sliding):
    agent.drink(vodka=360)
    bar.clock.advance(hours=9)
    assert SICK in sliding()
    for _ in range(2):
        agent.tool("proof_drink", drinkId="espresso")
        assert "Espresso" in (note := sliding()) and SICK not in note


def test_the_return_of_a_memory_is_marked_when_old_notes_are_dropped_and_on_a_regenerate(bar, agent, sliding):
    agent.drink(vodka=270)
    bar.clock.advance(hours=37)
    assert WORDS.states["fragments"] in sliding()
    bar.clock.advance(days=9)
    assert WORDS.states["remembered"] in (note := sliding())
    assert sliding(again=True) == note
    assert WORDS.states["remembered"] not in sliding()


def test_a_hooks_token_from_the_first_release_opens_and_its_chat_is_told_of_care(bar, agent):
    offer_id = agent.hand(drinkId="whisky")
    old = [agent.id, bar.clock.time, "abc.1", "", [[offer_id, 2]], True]
    sealed = bar.ctx.vault.seal(msgspec.json.encode(old).decode())
    assert hook_note(agent, sealed)["text"] == f"{WORDS.marker}\n{WORDS.closing}"
    agent.drink(vodka=45)
    assert WORDS.care in hook_note(agent, sealed)["text"]


def test_every_sensitivity_may_be_zero(agent):
    tastes = dict.fromkeys(("heat", "sweet", "sour", "bitter", "aroma", "astringency"), 0)
    agent.set(
        sensitivity=dict.fromkeys(("pleasure", "arousal", "closeness", "guard", "desire"), 0),
        tasteSensitivity=tastes,
    )
    felt = agent.tool("proof_drink", drinkId="negroni")["projection"]
    assert felt["stateHints"] == [] and felt["sensations"] and felt["flavorDescription"]
