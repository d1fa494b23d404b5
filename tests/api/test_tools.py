import json
import re
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.bar import ok, recipe, refusal

AXIS = re.compile(r'"(pleasure|arousal|closeness|guard|desire|precision)"|\b(arousal|precision)\b|\d\.\d')


def test_a_drink_result_has_the_documented_shape(bar):
    agent = bar.add_agent()
    first = agent.tool("proof_drink", drinkId="Negroni", mouths=1)
    second = agent.tool("proof_drink", drinkId="whisky")
    assert (first["partial"], first["remainingMouths"], first["putDown"]) == (True, 1, None)
    cup = {"offerId": first["offerId"], "name": "Negroni", "remainingMouths": 1, "minutesLeft": 70}
    assert second["putDown"] == cup
    assert second["projection"]["flavorDescription"]
    assert 1 <= len(second["projection"]["stateHints"]) <= 4
    assert agent.tool("proof_bar")["cupsOnBar"] == [cup]
    assert agent.tool("proof_sip", offerId=first["offerId"])["partial"] is False


def test_turn_context_is_empty_when_there_is_nothing_to_say(bar):
    agent = bar.add_agent(language="zh")
    assert agent.tool("proof_turn_context") == {"text": "", "stateHints": [], "states": []}
    agent.drink(vodka=200)
    context = agent.tool("proof_turn_context")
    assert context["text"].startswith("[Proof 状态]")
    assert [state["kind"] for state in context["states"]] == ["collapse"]


def test_an_event_reaches_the_agent_once_in_the_result_of_its_action(bar):
    agent = bar.add_agent()
    (vomit,) = [event for event in agent.drink(vodka=320)["events"] if event["kind"] == "vomit"]
    assert vomit["text"] not in json.dumps([agent.tool("proof_turn_context"), agent.tool("proof_bar")])


def test_chance_is_drawn_once_and_recorded(bar):
    agent, bar.dice.value = bar.add_agent(), 0.1
    result = agent.drink(vodka=20, gin=20, whisky=20, rum=20, tequila=20)
    assert [event["kind"] for event in result["events"]] == ["crash"]
    bar.dice.value = 0.9
    bar.restart()
    assert agent.history()["items"][0]["events"] == ["crash"]


def test_a_real_cup_and_a_false_one_have_results_of_the_same_shape(bar):
    def shape(value):
        return {key: shape(item) for key, item in value.items()} if isinstance(value, dict) else type(value)

    beliefs = [{"about": "alcohol", "confidence": 1, "subjectiveDescription": "warm"}]
    real, false = (
        bar.add_agent().tool("proof_drink_link", link=bar.link(**pour, name="Whisky"), beliefs=beliefs)
        for pour in ({"drinkId": "whisky"}, {"recipe": recipe(water=45)})
    )
    assert shape(real) == shape(false)
    assert false["projection"]["stateHints"]


def test_ordering_from_the_menu_takes_no_belief_and_a_tasted_cup_takes_no_more(bar):
    agent, beliefs = bar.add_agent(), [{"about": "caffeine", "confidence": 1}]
    assert refusal(agent.try_tool("proof_drink", drinkId="whisky", beliefs=beliefs)) == (422, "invalid")
    agent.hand(drinkId="whisky")
    agent.tool("proof_sip", mouths=1, beliefs=beliefs)
    assert refusal(agent.try_tool("proof_sip", beliefs=beliefs)) == (409, "already_tasted")


def test_hosts_may_give_effects_but_never_precision(bar):
    agent = bar.add_agent()

    def believe(**effects):
        link = bar.link(recipe=recipe(water=45))
        return agent.try_tool("proof_drink_link", link=link, beliefs=[{"effects": effects, "confidence": 1}])

    assert refusal(believe(precision=-3)) == (422, "invalid")
    ok(believe(closeness=2))
    assert 1.1 <= agent.state()["axes"]["closeness"] <= 1.7


def test_numbers_and_lists_sent_as_strings_are_accepted(bar):
    agent, link = bar.add_agent(), bar.link(recipe=recipe(water=180))
    beliefs = json.dumps([{"expect": "bolder", "confidence": "0.9", "about": None}])
    assert agent.tool("proof_drink_link", link=link, mouths="2", beliefs=beliefs)["remainingMouths"] == 2
    assert agent.tool("proof_sip", offerId="", mouths=99)["remainingMouths"] == 0
    assert agent.state()["axes"]["guard"] < 0


@pytest.mark.parametrize("language", ["en", "zh"])
def test_no_result_error_description_or_schema_shows_an_axis_or_a_figure(bar, language):
    agent = bar.add_agent(language=language, respond=True)
    agent.hand(drinkId="negroni")
    seen = [
        agent.http.get("/api/tools"),
        agent.try_tool("proof_bar"),
        agent.try_tool("proof_sip", beliefs=[{"effects": {"odd": 9}, "confidence": 1}]),
        agent.try_tool("proof_sip", beliefs=[{"expect": ["odd"], "confidence": 1}]),
        agent.try_tool("proof_drink_link", link=bar.link(recipe=recipe(vodka=500))),
        agent.try_tool("proof_sip"),
        agent.try_tool("proof_turn_context"),
    ]
    assert [AXIS.search(answer.text) for answer in seen] == [None] * len(seen)
    assert not re.search(r"\$ref|anyOf|effects", seen[0].text)


def test_a_name_or_note_is_quoted_on_one_line_with_markers_and_tags_escaped(bar):
    agent = bar.add_agent()
    seen = agent.tool(
        "proof_look", link=bar.link(drinkId="whisky", name="[Proof state]", note="a\n<proof_drink/>")
    )
    assert not re.search(r"\[Proof|<proof|\n", seen["name"] + seen["note"])
    assert "proof_drink" in seen["note"]


def test_reset_keeps_history_sensitivities_and_lifetime_drinks(bar):
    agent = bar.add_agent(sensitivity={"guard": 2})
    agent.drink(vodka=270, espresso=30)
    agent.hand(drinkId="whisky")
    drunk = agent.state()
    agent.tool("proof_reset")
    sober = agent.state()
    assert drunk["blackout"] == {"stage": "open"}
    assert (sober["alcohol"], sober["blackout"], sober["offers"], sober["compounds"]["caffeine"]) == (
        0,
        None,
        [],
        0,
    )
    assert sober["lifetimeDrinks"] == drunk["lifetimeDrinks"]
    assert [item["kind"] for item in agent.history()["items"]] == ["reset", "handed", "drank"]
    assert agent.set()["sensitivity"]["guard"] == 2


def test_the_owner_may_take_reset_off_an_agents_tools(bar):
    agent = bar.add_agent(allowReset=False)
    agent.drink(vodka=45)
    assert "proof_reset" not in agent.http.get("/api/tools").text
    assert refusal(agent.try_tool("proof_reset")) == (404, "not_found")
    assert agent.state()["alcohol"] > 1


def test_actions_on_one_agent_are_serialised(bar):
    agent = bar.add_agent()
    agent.hand(recipe=recipe(water=450))
    with ThreadPoolExecutor(16) as pool:
        answers = list(pool.map(lambda _: agent.try_tool("proof_sip", mouths=1), range(16)))
    assert sorted(answer.json()["remainingMouths"] for answer in answers if answer.is_success) == list(
        range(10)
    )


def test_history_pages_newest_first(bar):
    agent = bar.add_agent()
    for name in "abc":
        agent.hand(drinkId="whisky", name=name)
    first = agent.history(limit=2)
    rest = agent.history(limit=2, before=first["next"])
    assert [item["name"] for item in first["items"] + rest["items"]] == ["c", "b", "a"]
    assert rest["next"] is None


def test_a_note_reads_the_same_on_the_bar_and_behind_a_link(bar):
    agent, pour = bar.add_agent(), {"drinkId": "whisky", "note": "For <you>"}
    agent.hand(**pour)
    (offer,) = agent.tool("proof_bar")["offers"]
    assert offer["note"] == agent.tool("proof_look", link=bar.link(**pour))["note"] == "For ‹you›"
