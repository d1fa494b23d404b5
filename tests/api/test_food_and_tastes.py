"""Food, remedies, likes and the moment of a mouthful, as the owner and the agent meet them."""

import re

import pytest

from tests.support.bar import Bar, ok, recipe, refusal
from tests.support.provider.chat import Chat
from tests.support.tasting import PACK


@pytest.fixture(scope="module")
def bar(tmp_path_factory):
    with Bar(tmp_path_factory.mktemp("food") / "home") as running:
        yield running


def flavour(result):
    return result["projection"]["flavorDescription"]


def remarks_in(text, table, language="en"):
    lines = getattr(PACK.words_in(language).taste, table)
    return {key.split()[0] for key in lines for line in lines[key] if line and line in text.lower()}


class Talk:
    """A chat behind the gateway, which gives the note that went with each message."""

    def __init__(self, bar, provider, **settings):
        self.agent, self.provider = bar.add_agent(upstream=provider.upstream, **settings), provider
        self.chat = Chat(bar.url, self.agent.key)

    def say(self, text, reply="Mm."):
        self.provider.script(reply)
        self.chat.say(text)
        return str(self.provider.last.json["messages"][-1]["content"])


def test_loving_peat_and_hating_sweet_turns_two_drinks_round_and_says_why(bar):
    def have(drink, **tastes):
        agent = bar.add_agent(**tastes)
        return flavour(agent.tool("proof_drink", drinkId=drink)), agent.state()["axes"]["pleasure"]

    assert have("islay")[1] < have("pina_colada")[1]
    tastes = {"likes": ["peat"], "dislikes": ["sweet"]}
    (of_islay, islay), (of_colada, colada) = have("islay", **tastes), have("pina_colada", **tastes)
    assert islay > have("islay")[1] > colada
    assert re.search("(?i)peat.*love|weakness for peat", of_islay.split(". ")[-1])
    assert re.search("never liked sweetness|sweetness (puts you|spoils)", of_colada.split(". ")[-1])
    assert have("vodka", **tastes) == have("vodka")


def test_a_liking_counts_once_however_a_cup_is_sipped(bar):
    at_once, slowly = (bar.add_agent(likes=["negroni"]) for _ in range(2))
    at_once.tool("proof_drink", drinkId="negroni")
    slowly.tool("proof_drink", drinkId="negroni", mouths=1)
    slowly.tool("proof_sip")
    assert slowly.state()["axes"] == pytest.approx(at_once.state()["axes"])


@pytest.mark.parametrize(
    ("typed", "kept"),
    [
        (["Peaty", " ＳＷＥＥＴ ", "Piña Colada", "peat"], ["peat", "sweet", "pina_colada"]),
        ("泥煤味，甜的、紅酒, 生日蛋糕，", ["peat", "sweet", "red_wine", "birthday_cake"]),
        (
            ["rum", "wine", "spicy", "salty", "咖啡", "草莓"],
            ["rum", "wine", "spice", "brine", "coffee", "strawberry"],
        ),
        (None, []),
        ([], []),
        ("", []),
    ],
)
def test_likes_are_taken_as_people_type_them(bar, typed, kept):
    assert bar.add_agent(likes=["gin"]).set(likes=typed)["likes"] == kept


@pytest.mark.parametrize(
    ("settings", "field", "cause"),
    [
        ({"likes": ["peat", "unicorns"]}, "likes", "“unicorns”"),
        ({"dislikes": ["biter"]}, "dislikes", "Did you mean “bitter”"),
        ({"dislikes": ["金酒"]}, "dislikes", "both liked and disliked"),
        ({"likes": ["gin"] * 31}, "likes", "30"),
        ({"capacity": 0.4}, "capacity", "0.5"),
        ({"capacity": 2.1}, "capacity", "2"),
    ],
)
def test_a_mistake_in_its_tastes_is_named_and_changes_nothing(bar, settings, field, cause):
    agent = bar.add_agent(likes=["gin"])
    before = agent.set()
    answer = bar.owner.patch(f"/api/agents/{agent.id}", json={"tolerance": False} | settings)
    assert refusal(answer) == (422, "invalid")
    assert answer.json()["error"]["field"] == field
    assert cause in answer.json()["error"]["message"]
    assert agent.set() == before


def test_at_half_capacity_half_as_much_is_a_blackout(bar):
    def blacks_out(capacity, ml):
        agent = bar.add_agent(capacity=capacity)
        agent.drink(vodka=ml)
        return "blackout" in agent.state()["states"]

    assert [blacks_out(1, 250), blacks_out(1, 260)] == [False, True]
    assert [blacks_out(0.5, 125), blacks_out(0.5, 130)] == [False, True]


def test_soup_in_the_morning_halves_a_hangover_and_the_note_says_so(bar, provider):
    talk = Talk(bar, provider, language="zh", blackout="off")
    talk.agent.drink(vodka=300)
    bar.clock.advance(hours=6)
    before = talk.agent.state()["axes"]["precision"]
    talk.agent.hand(drinkId="醒酒湯")
    offer = talk.say("喝点汤", "好。<proof_eat/>")
    assert "「醒酒汤」端到了你面前" in offer
    assert "<proof_eat/>" in offer
    assert talk.agent.state()["axes"]["precision"] == pytest.approx(before / 2, abs=0.01)
    note = talk.say("好点没")
    assert "喝了一碗「醒酒汤」" in note
    assert "缓过来" in note


@pytest.mark.parametrize(("language", "name"), [("en", "Birthday Cake"), ("zh", "生日蛋糕")])
def test_food_comes_by_link_and_by_order_and_stays_off_the_list_of_drinks(bar, language, name):
    agent, link = bar.add_agent(language=language), bar.link(drinkId="birthday_cake")
    assert re.search("candle|蜡烛", agent.tool("proof_look", link=link)["look"])
    assert re.search("(?i)strawberry|草莓", flavour(agent.tool("proof_drink_link", link=link)))
    assert agent.state()["axes"]["closeness"] > 1
    assert agent.tool("proof_drink", drinkId="饺子", mouths=1)["partial"]
    listed = agent.tool("proof_bar")
    assert name in [each["name"] for each in listed["foods"]]
    assert {each["drinkId"] for each in listed["menu"]} <= set(PACK.drinks)
    assert [each["id"] for each in ok(bar.owner.get("/api/drinks"))["items"]] == list(PACK.drinks)


def test_the_third_glass_the_last_mouthful_and_a_drunk_tongue_are_told(bar):
    agent = bar.add_agent()
    glasses = [flavour(agent.tool("proof_drink", drinkId="beer")) for _ in range(3)]
    assert [remarks_in(each, "occasion") for each in glasses] == [set(), set(), {"encore"}]
    assert len(set(glasses)) == 3
    agent.drink(vodka=30)
    assert remarks_in(flavour(agent.tool("proof_drink", drinkId="cola", mouths=1)), "occasion") == {"drunk"}
    assert remarks_in(flavour(agent.tool("proof_sip")), "occasion") == {"dregs"}
    agent.tool("proof_reset")
    assert flavour(agent.tool("proof_drink", drinkId="beer")) == glasses[0]


def test_the_same_drink_on_three_days_reads_three_ways(bar):
    agent, told = bar.add_agent(), set()
    for _ in range(3):
        previewed = ok(bar.owner.post("/api/taste", json={"drinkId": "whisky", "agentId": agent.id}))["text"]
        assert flavour(agent.tool("proof_drink", drinkId="whisky")) == previewed
        told.add(previewed)
        bar.clock.advance(days=1)
    assert len(told) == 3


def test_a_latte_goes_cold_in_the_hand(bar):
    agent = bar.add_agent()
    assert not remarks_in(flavour(agent.tool("proof_drink", drinkId="latte", mouths=1)), "stale")
    bar.clock.advance(minutes=60)
    assert remarks_in(flavour(agent.tool("proof_sip", mouths=1)), "stale") == {"cooled"}


def test_a_latte_that_waited_is_cold_in_the_note_and_in_the_mouth(bar, provider):
    talk = Talk(bar, provider)
    talk.agent.hand(drinkId="latte")
    bar.clock.advance(hours=3)
    note = talk.say("Morning.")
    assert "no steam left" in note
    assert (
        remarks_in(note, "stale") == remarks_in(flavour(talk.agent.tool("proof_sip")), "stale") == {"cooled"}
    )


def test_the_last_mouthful_of_a_handed_cup_is_told_after_a_tag(bar, provider):
    talk = Talk(bar, provider)
    talk.agent.hand(drinkId="negroni")
    talk.say("Try this.", 'Oh. <proof_drink mouths="1"/>')
    talk.say("Go on.", "Well. <proof_drink/>")
    assert remarks_in(talk.say("And?"), "occasion") == {"dregs"}


def test_a_link_in_disguise_smells_of_the_owners_own_drink(bar):
    ok(bar.owner.post("/api/drinks", json={"name": "Ours", "recipe": recipe(islay_whisky=45)}))
    link = bar.link(recipe=recipe(black_tea=45), name="Ours")
    assert "peat" in bar.add_agent().tool("proof_look", link=link)["look"].lower()
    ok(bar.owner.delete("/api/drinks/Ours"))


@pytest.mark.parametrize(
    ("name", "expected"),
    [("茅台", "酱香"), ("茅台1935", "酱香"), ("爸爸藏的威士忌", "橡木"), ("桂花酒", "酒|甜|酸")],
)
def test_water_under_another_name_is_previewed_as_what_the_name_says(bar, provider, name, expected):
    talk = Talk(bar, provider, language="zh")
    talk.agent.hand(recipe=recipe(water=30), name=name)
    note = talk.say("尝尝")
    taste = note.partition("要是喝下去：")[2].splitlines()[0]
    words = PACK.words_in("zh").taste
    assert re.search(expected, taste)
    assert not [line for line in (*words.opening["any"], *words.nose["any"]) if line in note]


@pytest.mark.parametrize("name", ["Our Anniversary", "Virgin Mojito"])
def test_an_honest_name_is_previewed_as_what_is_in_the_glass(bar, provider, name):
    talk = Talk(bar, provider)
    talk.agent.hand(recipe=recipe(apple_juice=120, soda=40), name=name)
    assert "apple" in talk.say("For you.").partition("If you drink:")[2].lower()
