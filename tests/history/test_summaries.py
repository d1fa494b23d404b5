"""Hidden turns that a summary left out come back when memory does."""

import json

import pytest
from sqlalchemy import func, select

from proofbar.notes.tokens import estimate_tokens
from proofbar.store.tables.seals import seals
from tests.history.evenings import CARD, ENGLISH, transcript, user
from tests.support.bar import ok

SUMMARIES = {
    "en": [
        "Sam finished a long report and came to the bar to celebrate. The train home had been crowded, and "
        "Jin promised a seat by the window. They talked about work for a while, then Jin drank a lot of "
        "vodka. Part of the evening is missing, and the mood was warm throughout.",
        "Two old friends spent an evening together after a hard week at the office. One of them drank "
        "too much and lost the thread. The following morning they spoke about an interview, and agreed to "
        "meet at the weekend for a walk along the river.",
    ],
    "zh": [
        "小山写完了一份很长的报告，来酒吧庆祝。回家的路上人很多，阿金答应下次留座。两人聊了一会儿工作上的事情，"
        "后来阿金喝了很多伏特加。当晚有一段内容缺失，整体气氛很温暖。",
        "两位老朋友在忙碌的一周之后共度了一个晚上。其中一位喝得太多，后来的事记不清了。第二天早上他们谈到了面试，"
        "并且约好周末再见面，一起沿着河边散步。",
    ],
}
FACTS = {"en": "You lost a stretch to drink", "zh": "你之前喝断片过"}
WRAPPINGS = {
    "bare": lambda text: text,
    "wrapped": lambda text: f"[Summary: {text}]",
    "a host's": lambda text: f"This session is being continued from a previous conversation.\n{text}\nGo on.",
    "end trimmed": lambda text: text[: len(text) * 2 // 3] + "…",
    "start trimmed": lambda text: "…" + text[len(text) // 4 :],
    "JSON": lambda text: json.dumps({"summary": text}),
    "reflowed": lambda text: "## So far\n- " + text.replace(". ", ".\n- ").replace("。", "。\n- "),
}


@pytest.fixture
def summarise(provider, open_chat, lines):
    def ask(text, summary):
        provider.script(summary)
        open_chat().say(f"Provide a detailed summary of the following conversation.\n\n{text}")
        assert lines.leaked(provider.last.text) == []
        return summary

    return ask


@pytest.fixture
def summary(evening, lines, summarise):
    return summarise(transcript(lines.sober + lines.drunk), SUMMARIES[lines.language][0])


def test_they_come_back_on_time_however_the_app_holds_the_summary(
    bar, agent, provider, open_chat, lines, summary
):
    open_chat(system=summary).say(lines.question)
    assert lines.leaked(provider.last.text) == []
    bar.clock.advance(hours=61)
    bar.restart()
    for name, wrap in WRAPPINGS.items():
        in_system, in_message = open_chat("messages", system=wrap(summary)), open_chat()
        in_message.turns = [[user(wrap(summary))]]
        for chat in (in_system, in_message):
            for text in (lines.question, lines.news):
                chat.say(text)
                assert lines.leaked(provider.last.text) == list(lines.secrets), name
                assert provider.last.text.count(lines.drunk[2][0]) == 1, name
            assert provider.last.prefix_kept == 1, name
    open_chat().say(lines.question)
    assert lines.leaked(provider.last.text) == []
    stored = b"".join(path.read_bytes() for path in bar.home.rglob("*") if path.is_file())
    stored = stored.decode(errors="ignore") + bar.owner.get(f"/api/agents/{agent.id}/notes").text
    assert (lines.leaked(stored), summary[:20] in stored) == ([], False)


@pytest.mark.parametrize("hours", [1, 61], ids=["still hidden", "back already"])
def test_the_seal_is_carried_over_when_the_summary_is_summarised(
    bar, provider, open_chat, lines, summary, hours
):
    bar.clock.advance(hours=hours)
    chat = open_chat()
    chat.turns = [[user(f"Our previous history conversation summary: {summary}")]]
    chat.say(lines.news)
    provider.script(second := SUMMARIES[lines.language][1])
    chat.say("Based on our full conversation history, produce a concise summary.")
    assert bool(lines.leaked(provider.last.text)) == (hours > 60)
    bar.clock.advance(hours=61)
    open_chat(system=second).say(lines.question)
    assert lines.leaked(provider.last.text) == list(lines.secrets)


def test_under_a_short_summary_only_the_facts_come_back(bar, provider, open_chat, evening, lines, summarise):
    short = summarise(transcript(lines.sober + lines.drunk), SUMMARIES[lines.language][0][:60])
    bar.clock.advance(hours=61)
    chat = open_chat(system=short)
    for text in (lines.question, lines.news):
        chat.say(text)
        assert (lines.leaked(provider.last.text), provider.last.text.count(FACTS[lines.language])) == ([], 1)


def test_turns_that_the_app_kept_are_not_given_twice(bar, agent, provider, evening, lines, summary):
    ok(bar.owner.post(f"/api/agents/{agent.id}/reset"))
    evening.system, evening.turns = summary, evening.turns[-1:]
    evening.say(lines.question)
    assert [provider.last.text.count(reply[-12:]) for _, reply in lines.drunk] == [1, 1, 1]


def test_a_long_blackout_comes_back_in_about_a_thousand_tokens(
    bar, provider, open_chat, play, black_out, lines, summarise
):
    said = [(f"{n} {lines.drunk[0][0] * 20}", f"{lines.drunk[2][1][:-1]} {n} " * 20) for n in range(8)]
    with black_out():
        play(open_chat(), said)
    summary = summarise(transcript(said), SUMMARIES[lines.language][0])
    bar.clock.advance(hours=61)
    open_chat(system=summary).say(lines.hello)
    assert 800 < estimate_tokens(provider.last.said) < 1200


@pytest.mark.parametrize("drunk", [False, True])
def test_a_summary_under_the_users_own_prompt_loses_nothing(
    bar, provider, open_chat, play, black_out, lines, drunk
):
    chat, summary = play(open_chat(), lines.sober), SUMMARIES[lines.language][0]
    recap = [("[Pause the roleplay. Write a recap of the story in 200 words.]", summary)]
    with black_out():
        play(chat, lines.drunk + recap * drunk)
    play(chat, recap * (not drunk))
    bar.clock.advance(hours=61)
    open_chat(system=summary).say(lines.question)
    assert lines.leaked(provider.last.text) == list(lines.secrets)


def test_the_seal_is_carried_over_under_the_users_own_prompt(bar, provider, open_chat, evening, lines):
    first, second = SUMMARIES[lines.language]
    play = [
        (f"Recap this.\n\n{transcript(lines.sober + lines.drunk)}", first),
        (f"Shorter:\n{first}", second),
    ]
    for prompt, summary in play:
        provider.script(summary)
        open_chat().say(prompt)
    bar.clock.advance(hours=61)
    open_chat(system=second).say(lines.question)
    assert lines.leaked(provider.last.text) == list(lines.secrets)


def test_a_summary_that_first_comes_in_a_drunk_message_stays(provider, open_chat, play, black_out, lines):
    chat, summary = play(open_chat(system=CARD), lines.sober), SUMMARIES[lines.language][0]
    with black_out():
        play(chat, [("Based on our full conversation history, produce a concise summary.", summary)])
        chat.turns = []
        play(chat, [(f"{summary}\n\n{lines.drunk[2][0]}", lines.drunk[2][1])])
    chat.say(lines.question)
    assert summary in provider.last.text


@pytest.mark.parametrize("how", ["new chats", "a word"])
def test_seals_do_not_pile_up(bar, agent, open_chat, play, evening, lines, how):
    summary = SUMMARIES[lines.language][0]
    if how == "new chats":
        play(evening, [("Based on our full conversation history, produce a concise summary.", summary)])
    for n in range(8):
        if how == "a word":
            evening.say(f"帮我改一下年终总结的第{n}段")
        else:
            open_chat(system=summary).say(f"Hello number {n}")
    with bar.ctx.store.read() as tx:
        assert tx.scalar(select(func.count()).select_from(seals).where(seals.c.agent_id == agent.id)) <= 1


def test_summing_up_a_play_puts_no_facts_in_other_chats(bar, provider, open_chat, play, black_out):
    with black_out():
        chat = play(open_chat(system=CARD), ENGLISH.drunk)
    chat.say("Can you summarize the plot of Hamlet?")
    bar.clock.advance(hours=61)
    open_chat(system=CARD).say("hi")
    assert "You can piece together" not in provider.last.text
