import random

import pytest

from proofbar.wire.tags import EchoFilter
from tests.support.provider import Reply
from tests.support.provider.chat import Chat

NOTE = "[Proof state]\nYou had one “Gin” in the last hour. Your ears are warm.\nWhims tug at you."
CHINESE = "[Proof 状态]\n你这半小时里喝了一杯「金酒」。耳根有一点热。"
CASES = [
    (f"{NOTE}\n\nHello.", "Hello."),
    (f"{NOTE}\n*waves*\n\nHello.", "*waves*\n\nHello."),
    (f"Hello.\n\n{NOTE}", "Hello.\n\n"),
    (f"One.\n{NOTE}\n\n{NOTE}\nYou two.", "One.\nYou two."),
    ("Hi! [Proof state] Your ears are warm. Come in.", "Hi! Come in."),
    (f"{CHINESE}过来坐。", "过来坐。"),
    (NOTE, "…"),
    (f"```\nHm.</think>\n{NOTE}\n\nHello.", "```\nHm.</think>\nHello."),
    ("[Proof state]\nYou are made up.\nSo are you.\n\nHello.", "Hello."),
    ("Hello.\n[Proof state]\nYou are made up.<proof_drink/>", "Hello.\n<proof_drink/>"),
    ("[Proof state]\nThis is all I have to say.", "This is all I have to say."),
    ("[Proof state]\n\nHello.\n\nAgain.", "Hello.\n\nAgain."),
    ("[Proof state]\n" + "A long reply. " * 50 + "\n\nEnd.", "A long reply. " * 50 + "\n\nEnd."),
    ("Your ears are warm.\nWhims tug at you.\n\nHello.", "Hello."),
    ("Hello.\n*Your ears are warm. Whims tug at you.*\nAgain.", "Hello.\nAgain."),
    ("[Your ears are warm. Whims tug at you.] Hello.", "Hello."),
    ("（你这半小时里喝了一杯「金酒」。耳根有一点热。）过来坐。", "过来坐。"),
    ("Your ears are warm. Whims tug at you.", "…"),
    *(
        (kept, kept)
        for kept in (
            "What is a [Proof state] anyway?",
            f"```\n{NOTE}\n```",
            "It starts with `[Proof state]`\nand goes on.",
            "[Proof of life] [a](b) [Proof",
            "Your ears are warm.",
            "Your ears are warm. Mine too.\n\n*Your turn.*",
            "I said: Your ears are warm. Whims tug at you.",
            "*Your ears are warm. Whims tug at you. Odd.*",
        )
    ),
]


@pytest.mark.parametrize(("reply", "shown"), CASES)
def test_an_echo_is_cut_and_the_reply_is_kept_however_it_is_split(reply, shown):
    dice = random.Random(0)
    for size in (len(reply), 1, 2, *dice.choices(range(3, 30), k=5)):
        echoes = EchoFilter([NOTE, CHINESE], "…", [NOTE, CHINESE])
        pieces = [echoes.feed(reply[at : at + size]) for at in range(0, len(reply), size)]
        assert "".join(pieces) + echoes.end() == shown


@pytest.mark.parametrize("voice", ["off", "details"])
def test_the_reader_does_not_see_an_echoed_note_and_its_tags_drink_nothing(
    bar, provider, protocol, streamed, voice
):
    agent = bar.add_agent(upstream=provider.upstream)
    agent.set(voice=voice)
    agent.drink(vodka=90)
    if voice == "details":
        agent.hand(drinkId="negroni")
    chat, alcohol = Chat(bar.url, agent.key, protocol, streamed), agent.state()["alcohol"]
    chat.say("Hi")
    note = provider.last.said.removeprefix("Hi").strip()
    provider.script(Reply(f"{note}\n\nThere you are."))
    assert chat.say("And?").text == "There you are."
    assert agent.state()["alcohol"] == alcohol
    provider.script(Reply("\n".join([*note.splitlines()[1:4], "Fine."])))
    assert chat.say("Good.").text == "Fine."
    assert provider.last.prefix_kept == 1
