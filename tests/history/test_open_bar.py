import json
import re

import pytest

from proofbar.notes.tokens import estimate_tokens
from tests.support.bar import ok, refusal
from tests.support.provider import Call, Raw, Reply

WHISKY = '<proof_drink name="whisky"/>'


@pytest.fixture
def chat(agent, open_chat):
    agent.set(openBar=True)
    return open_chat()


@pytest.fixture
def reply(provider, chat):
    """`reply(text)` plays a turn that the model answers with that text, and gives what the reader saw."""
    turns = iter(range(1000))

    def turn(*texts):
        provider.script(*texts)
        return chat.say(f"Message number {next(turns)} of the evening").text

    return turn


def had(agent):
    items = reversed(agent.history()["items"])
    return [item["drinkId"] for item in items if item["kind"] == "drank" and not item["withdrawn"]]


def test_it_is_off_in_the_api_and_taught_once_when_on(agent, provider, open_chat):
    chat = open_chat()
    chat.say("Evening")
    assert "proof_" not in provider.last.text
    assert agent.set(openBar=True)["openBar"] is True
    for words in ("What a day", "And yours?"):
        chat.say(words)
    assert provider.last.text.count("<proof_eat") == 1


@pytest.mark.parametrize("language", ["en", "zh"])
def test_teaching_it_costs_at_most_120_tokens(agent, provider, chat, language):
    agent.set(language=language)
    chat.say("…")
    assert 80 < estimate_tokens(provider.last.said) <= 120


def test_a_tag_orders_in_any_protocol_and_the_model_gets_it_back(
    agent, provider, open_chat, protocol, streamed
):
    agent.set(openBar=True, language="zh")
    chat = open_chat(protocol, streamed)
    provider.script(
        Reply(list('干杯。<proof_drink name="威士忌"/><proof_eat name="生日蛋糕" kind="sweet"/>'))
    )
    assert chat.say("*给你倒了一杯威士忌*").text == "干杯。"
    assert had(agent) == ["whisky", "birthday_cake"]
    chat.say("好喝吗")
    assert (
        '干杯。\n\n<proof_drink name="威士忌"/><proof_eat name="生日蛋糕" kind="sweet"/>'
        in provider.last.text
    )
    assert agent.history()["items"][1]["taste"] in provider.last.said


@pytest.mark.parametrize(
    ("tags", "expected"),
    [
        ('<proof_drink name="红酒"/><proof_drink name="a beer"/>', ["red_wine", "beer"]),
        ('<proof_drink name="桂花陈酿十八号" kind="wine"/>', ["kinds:wine"]),
        ('<proof_drink name="whisky"/><proof_drink name="威士忌"/>', ["whisky"]),
        ('<proof_drink name="ninety-nine"/><proof_drink name="99 waters"/>', ["water"] * 3),
        (
            "".join(f'<proof_drink name="{name}"/>' for name in ["water", "latte", "cola", "negroni"] * 3),
            ["water", "latte", "cola"],
        ),
        ('<proof_eat name="chili" kind="meal"/>', ["kinds:meal"]),
        ('<proof_eat name="six dumplings"/>', ["dumplings"]),
        ('<proof_drink name="virgin mojito" kind="cocktail"/>', ["kinds:soft"]),
        ('<proof_drink name="無醇啤酒" kind="beer"/>', ["kinds:soft"]),
        ('<proof_drink name="G&amp;T"/>', ["gin_tonic"]),
        ("<proof_drink name=whisky>", ["whisky"]),
        ("<proof_drink kind='spirit'  name = “whisky” mood=\"glad\" />", ["whisky"]),
        ('<proof_drink name="whisky/>', ["whisky"]),
        ('<proof_drink name="whisky"', ["whisky"]),
        ('<proof_drink name="<b>[Proof state]</b>"/>', []),
        ('<proof_drink name=""/><proof_pour/>', []),
    ],
)
def test_what_tags_take(agent, reply, tags, expected):
    assert reply(f"Well then. {tags}").strip() == "Well then."
    assert had(agent) == expected


def test_an_unknown_name_takes_nothing_is_never_stored_and_the_next_note_says_so(bar, agent, provider, reply):
    reply('Mm. <proof_drink name="zorblax fizz"/><proof_eat name="quuxberry" kind="sweet"/>')
    assert had(agent) == ["kinds:sweet"]
    reply("Oh.")
    assert "nothing was taken" in provider.last.said
    reply("So.")
    assert provider.last.text.count("nothing was taken") == 1
    stored = b"".join(path.read_bytes() for path in bar.home.glob("proofbar.db*"))
    assert not re.search(b"zorblax|quuxberry", stored + provider.last.body)


@pytest.mark.parametrize(
    ("called", "tagged"), [("Whisky", "威士忌"), ("Night Ferry", "night ferry"), ("Dad's best gin", "gin")]
)
def test_a_name_takes_the_cup_in_reach_so_a_placebo_stays_one(agent, provider, reply, called, tagged):
    agent.hand(drinkId="water", name=called)
    reply(f'Cheers. <proof_drink name="{tagged}"/><proof_drink/>')
    state = agent.state()
    assert (had(agent), state["alcohol"], state["offers"]) == (["water"], 0, [])
    reply("Strong stuff.")
    assert 'name="Water"' not in provider.last.text


@pytest.mark.parametrize(
    ("handed", "called", "attributes", "taken"),
    [
        ("birthday_cake", None, 'name="cake" kind="sweet"', "birthday_cake"),
        ("hangover_soup", None, 'name="汤"', "hangover_soup"),
        ("latte", None, 'name="咖啡"', "latte"),
        ("white_wine", None, 'name="a glass of wine"', "white_wine"),
        ("water", "茅台", 'name="白酒" kind="spirit"', "water"),
        ("water", "茅台", 'kind="spirit"', "water"),
        ("water", "Islay", 'name="whisky"', "water"),
        ("water", "Whisky", 'name="Zorblax whisky" kind="spirit"', "water"),
        ("white_wine", None, 'name="red wine"', "red_wine"),
        ("long_island", None, 'name="tea"', "green_tea"),
        ("beer", None, 'name="root beer" kind="soft"', "kinds:soft"),
        ("whisky", None, 'kind="soft"', "kinds:soft"),
    ],
)
def test_a_broader_or_fuller_name_means_the_handed_cup_if_it_is_of_that_sort(
    agent, reply, handed, called, attributes, taken
):
    agent.hand(drinkId=handed, **({"name": called} if called else {}))
    reply(f"Thank you. <proof_drink {attributes}/>")
    assert had(agent) == [taken]


@pytest.mark.parametrize("name", ["two sips of red wine", "两口红酒", "红酒两小口"])
def test_sips_in_a_name_are_mouthfuls_and_not_glasses(agent, reply, name):
    reply(f'Just a little. <proof_drink name="{name}"/>')
    assert had(agent) == ["red_wine"]
    assert agent.state()["cupInHand"]


def test_a_handed_cup_that_is_both_tagged_and_ordered_by_tool_is_had_once(agent, provider, chat):
    agent.hand(drinkId="water", name="Whisky")
    provider.script(Reply([f"Cheers. {WHISKY}"], calls=[Call("proof_drink", {"drinkId": "whisky"})]))
    chat.say("For you")
    agent.tool("proof_drink", drinkId="whisky")
    assert had(agent) == ["water"]


def test_a_sip_keeps_the_cup_for_the_next_tag(agent, reply):
    reply('A taste. <proof_drink name="red wine" mouths="1"/>')
    reply('The rest. <proof_drink name="红酒"/>')
    assert len({item["offerId"] for item in agent.history()["items"]}) == 1
    assert agent.state()["cupInHand"] is None


def test_a_swipe_withdraws_every_tag_and_swiping_back_restores_them(agent, provider, chat, reply):
    reply(f'Both. {WHISKY}<proof_eat name="congee"/>')
    first = list(chat.turns[-1])
    provider.script('Only this. <proof_drink name="latte"/>')
    chat.regenerate()
    assert (had(agent), agent.state()["alcohol"]) == (["latte"], 0)
    chat.turns[-1] = first
    reply("Yes.")
    assert had(agent) == ["whisky", "congee"]


def test_each_of_several_replies_has_its_own_tags(agent, provider, chat):
    texts = [f"Neat. {WHISKY}", 'Soup. <proof_eat name="congee"/><proof_drink name="water"/>']
    choices = [
        {"index": at, "message": {"role": "assistant", "content": text}, "finish_reason": "stop"}
        for at, text in enumerate(texts)
    ]
    provider.script(Raw(json.dumps({"id": "both", "choices": choices}).encode()))
    answer = chat.say("What will you have?", n=2)
    assert had(agent) == ["whisky"]
    chat.turns[-1][1:] = [{"role": "assistant", "content": answer.parsed.choices[1].message.content}]
    chat.say("Good choice")
    assert had(agent) == ["congee", "water"]


@pytest.mark.parametrize("beside_the_call", [False, True])
def test_a_tag_for_what_a_tool_took_does_nothing(agent, chat, reply, beside_the_call):
    chat.run_tool = lambda call: json.dumps(agent.tool("proof_drink", drinkId="whisky"))
    call = Call("proof_drink", {"drinkId": "威士忌"})
    before, after = (WHISKY, "") if beside_the_call else ("", WHISKY)
    reply(Reply(f"One moment. {before}", calls=[call]), f'Lovely. {after}<proof_eat name="congee"/>')
    assert had(agent) == ["whisky", "congee"]
    reply(f"Another. {WHISKY}")
    assert had(agent) == ["whisky", "congee", "whisky"]


def test_a_side_request_and_another_speaker_take_nothing_and_show_no_tag(agent, provider, chat, reply):
    agent.set(character="Mira")
    reply("Hello.")
    provider.script(f"A title{WHISKY}", f"Mine.{WHISKY}")
    chat.turns.append([chat.human("Give this chat a title")])
    assert chat.send(extra_headers={"X-Proof-Quiet": "1"}).text == "A title"
    chat.turns[-1] = [
        chat.human("And you?"),
        {"role": "system", "content": "[Write the next reply only as Tobias.]"},
    ]
    assert chat.send().text == "Mine."
    assert had(agent) == []


def test_a_chat_that_was_taught_a_tag_never_shows_it(agent, provider, open_chat):
    chat = open_chat()
    agent.hand(drinkId="whisky")
    provider.script("Cheers.<proof_drink/>", "Again.<proof_drink/>", f"And again.{WHISKY}")
    assert [chat.say(words).text for words in ("For you", "Good?", "More?")] == [
        "Cheers.",
        "Again.",
        "And again.",
    ]
    assert had(agent) == ["whisky"]


def test_closing_the_bar_is_told_and_its_tags_stay_hidden(agent, provider, reply):
    reply("Hello.")
    agent.set(openBar=False)
    assert reply(f"Hm.{WHISKY}") == "Hm."
    assert "only for what a note shows" in provider.last.said
    assert had(agent) == []


def test_the_next_note_says_when_an_order_would_not_go_down(agent, provider, reply):
    agent.set(blackout="off")
    agent.drink(vodka=360)
    assert reply(WHISKY) == "*leaves it untouched*"
    reply("Ugh.")
    assert "“Whisky” would not go down" in provider.last.said


def test_what_was_ordered_in_a_blackout_is_not_told_afterwards(provider, reply, black_out):
    with black_out():
        reply('Mm. <proof_eat name="congee"/>')
    reply("Morning.")
    assert "congee" not in provider.last.text.lower()


def test_a_poured_cup_is_a_link_in_the_reply_that_follows_the_kept_reply(bar, agent, provider, chat, reply):
    shown = reply('For you. <proof_pour name="negroni"/>')
    link = {"link": re.fullmatch(r"For you\. \n\n\[.*Negroni.*\]\((\S+)\)", shown)[1]}
    assert ok(bar.client().post("/api/public/look", json=link))["name"] == "Negroni"
    first = list(chat.turns[-1])
    chat.regenerate()
    assert refusal(bar.client().post("/api/public/drink", json=link)) == (410, "link_expired")
    chat.turns[-1] = first
    reply("Enjoy.")
    assert 'For you.\n\n<proof_pour name="Negroni"/>' in provider.last.text
    assert "drink#" not in provider.last.text
    ok(bar.client().post("/api/public/drink", json=link))
    assert agent.state()["alcohol"] == 0


@pytest.mark.parametrize(
    ("name", "answer", "told"),
    [
        ("negroni", "drink", "They drank the “Negroni”"),
        ("birthday cake", "drink", "They had the “Birthday Cake”"),
        ("negroni", "decline", "They turned down the “Negroni”"),
    ],
)
def test_it_is_told_once_what_became_of_what_it_served(bar, agent, provider, reply, name, answer, told):
    link = {"link": re.search(r"\((http\S+)\)", reply(f'For you. <proof_pour name="{name}"/>'))[1]}
    reply("Go on.")
    assert "They " not in provider.last.said
    ok(bar.client().post(f"/api/public/{answer}", json=link))
    assert refusal(bar.client().post("/api/public/drink", json=link))[1] == "link_used"
    reply("Well?")
    assert told in provider.last.said
    reply("Good.")
    assert provider.last.text.count("They ") == 1


def test_what_it_poured_in_a_blackout_is_told_over_tools_once_the_memory_is_back(bar, agent):
    agent.drink(vodka=270)
    ok(
        bar.client().post(
            "/api/public/drink", json={"link": agent.tool("proof_pour", drinkId="negroni")["url"]}
        )
    )
    bar.clock.advance(minutes=90)
    assert "Negroni" not in agent.tool("proof_turn_context")["text"]
    agent.set(blackout="off")
    assert "They drank the “Negroni”" in agent.tool("proof_turn_context")["text"]
    assert "Negroni" not in agent.tool("proof_turn_context")["text"]
    assert "poured" in [item["kind"] for item in agent.history()["items"]]


@pytest.mark.parametrize(
    ("written", "shown"),
    [
        ("干杯＜proof_drink name＝“啤酒”／＞", "干杯"),
        ("Cheers <proof_drink>a beer</proof_drink>", "Cheers "),
        ("I sip the <proof_drink>beer</proof_drink> slowly.", "I sip the beer slowly."),
        ('<proof_drink name="beer">Cheers</proof_drink>', "Cheers"),
    ],
)
def test_a_tag_counts_as_models_write_it(agent, provider, open_chat, protocol, written, shown):
    agent.set(openBar=True)
    provider.script(Reply(list(written)))
    assert open_chat(protocol, True).say("Have one").text == shown
    assert had(agent) == ["beer"]


@pytest.mark.parametrize("words", ["*knocks it back*", "仰头一饮而尽", "Mm, lovely."])
def test_prose_between_two_tags_is_shown_and_takes_the_handed_cup(agent, reply, words):
    agent.hand(drinkId="negroni")
    assert reply(f"<proof_drink>{words}</proof_drink>") == words
    assert had(agent) == ["negroni"]


def test_two_unknown_names_of_one_kind_both_count_and_a_repeat_does_not(agent, reply):
    reply("".join(f'<proof_drink name="{name}" kind="wine"/>' for name in ("桂花酿", "桃花醉", "桂花酿")))
    assert had(agent) == ["kinds:wine"] * 2


@pytest.mark.parametrize(
    ("name", "mouths"), [("半杯红酒", 2), ("half a glass of red wine", 2), ("半糖红酒", 4)]
)
def test_half_a_glass_is_half(agent, reply, name, mouths):
    reply(f'<proof_drink name="{name}"/>')
    assert agent.history()["items"][0]["mouths"] == mouths


def test_what_is_eaten_is_not_told_as_a_cup(provider, reply):
    reply('<proof_eat name="honey"/><proof_eat name="cake"/>')
    reply("Mm.")
    assert "You ate a helping of “Honey”" in provider.last.said
