"""What is read of a person, and whose messages are theirs."""

import pytest
from sqlalchemy import delete, select

from proofbar.service import housekeeping
from proofbar.store.tables.evidence import evidence as evidence_rows
from proofbar.store.tables.evidence import evidence_events
from proofbar.store.tables.people import people
from tests.support.bar import ok, refusal
from tests.support.people import evidence, labels, report, stored, transition

ROUTE = "/api/person/evidence"
GROUP_CONTEXT = (
    "<system_reminder>You are in a group chat. Belows are group chat context after your last reply:\n"
    "--- BEGIN CONTEXT---\n[路人甲/21:04:10]:  我好饿\n--- END CONTEXT ---\n</system_reminder>"
)


def astrbot(text, user_id=None, nickname=None, *more):
    """AstrBot adds its reminders as text parts of their own."""
    who = f"User ID: {user_id}, Nickname: {nickname}\n" if user_id else ""
    reminder = f"<system_reminder>{who}Current datetime: 2026-07-17 21:05 (CST)</system_reminder>"
    return [{"type": "text", "text": each} for each in (text, reminder, *more)]


@pytest.fixture
def agent(bar, provider):
    return bar.add_agent(person="me", upstream=provider.upstream)


@pytest.fixture
def say(bar, agent):
    return new_chat(bar, agent)


def new_chat(bar, agent):
    messages = []

    def say(content, **fields):
        bar.clock.advance(minutes=1)
        messages.append({"role": "user", "content": content} | fields)
        answer = ok(agent.http.post("/v1/chat/completions", json={"model": "m", "messages": messages}))
        messages.append(answer["choices"][0]["message"])
        return labels(bar)

    return say


def choose(bar, **choices):
    return ok(bar.owner.patch("/api/people/me", json=choices))


def test_the_note_follows_the_label(provider, say):
    say("I'm so sad")
    say("i'm so angry")
    assert "reported being angry" in provider.last.said
    say("我好害怕")
    assert "scared" in provider.last.said


def test_the_message_that_shows_distress_no_longer_carries_a_good_state(bar, provider, say):
    assert say("今天好开心，就是有点饿") == {"mood": "happy", "hunger": "hungry"}
    bar.clock.advance(hours=1)
    assert say("刚接到电话，外婆走了") == {"hunger": "hungry"}
    assert "good spirits" not in provider.last.said
    assert "their mood no longer holds" in provider.last.said
    assert len(stored(bar)) == 2
    assert say("I'm so happy")["mood"] == "happy"


def test_a_good_state_outlasts_small_talk_but_not_news_that_may_be_bad(say):
    say("I'm so happy")
    for text in ("what's for dinner", "嗯嗯", "here, have a beer", "哈哈哈你好可爱"):
        assert say(text) == {"mood": "happy"}
    assert say("she gave the ring back") == {}


def test_distress_is_not_stored_when_there_is_nothing_to_withdraw(bar, agent, say):
    say("外婆走了")
    answer = ok(agent.http.post(ROUTE, json=evidence(transition(bar.clock(), "mood", "distress"))))
    assert answer["transition_dimensions"] == []
    with bar.ctx.store.read() as tx:
        assert not tx.execute(select(evidence_rows)).all() + tx.execute(select(evidence_events)).all()


def sent(provider):
    return str(provider.last.body)


@pytest.mark.parametrize(("text", "told", "hours"), [("I'm drunk", "tipsy", 3), ("我头疼", "in pain", 12)])
def test_health_and_drink_leave_the_notes_once_expired_and_the_chat_pauses(
    bar, provider, say, text, told, hours
):
    say(text)
    for minutes in (60 * hours - 30, 40):
        bar.clock.advance(minutes=minutes)
        housekeeping.prune(bar.ctx)
        say("I'm so angry")
        assert f"reported being {told}" in sent(provider)
    bar.clock.advance(hours=1)
    housekeeping.prune(bar.ctx)
    say("hello")
    assert f"reported being {told}" not in sent(provider)
    assert "no longer holds" not in sent(provider)
    assert sent(provider).count("reported being angry") == 1


def test_a_chat_that_never_pauses_keeps_an_expired_sentence_for_a_day(bar, provider, say):
    say("I'm drunk")
    for hours, kept in ((26, True), (1, False)):
        bar.clock.advance(hours=hours)
        say(f"hello, {hours}")
        housekeeping.prune(bar.ctx)
        say(f"and again, {hours}")
        assert ("reported being tipsy" in sent(provider)) == kept


def test_switching_health_and_drink_off_takes_them_out_of_the_notes(bar, provider, say):
    say("我发烧了")
    choose(bar, healthAndDrink=False)
    say("hello")
    assert "reported being ill" not in sent(provider)


def test_distress_also_withdraws_a_good_state_that_arrives_late(bar, agent):
    happy = evidence(report(bar.clock(), "mood", "high"))
    ok(agent.http.post(ROUTE, json=evidence(report(bar.clock(), "stress", "low"))))
    bar.clock.advance(minutes=5)
    answer = ok(agent.http.post(ROUTE, json=evidence(transition(bar.clock(), "mood", "distress"))))
    assert answer["transition_dimensions"] == ["stress"]
    ok(agent.http.post(ROUTE, json=happy))
    assert labels(bar) == {}
    ok(bar.owner.put("/api/people/me/state/mood", json={"label": "Happy"}))
    assert labels(bar) == {"mood": "happy"}


@pytest.mark.parametrize("form", ["Lin: {}", "小林：{}", "[Lin] {}", "[Lin/21:04:10]: {}", "User: {}"])
def test_the_only_speaker_that_an_app_names_is_the_person(say, form):
    assert say(form.format("I'm so tired")) == {"energy": "tired"}
    assert say(form.format("不累了\n心情：8/10")) == {"mood": "happy"}


def test_a_label_in_a_chat_without_labels_starts_a_quote(say):
    assert say("Mum: I'm so tired") == {}
    say("hello")
    say("look what he sent")
    assert say("Tom: I'm so tired") == {}
    assert say("I'm hungry") == {"hunger": "hungry"}


SPEAKING = {
    "label": lambda text, _, name: {"content": f"{name}: {text}"},
    "name field": lambda text, _, name: {"content": text, "name": name},
    "header": lambda text, id_, name: {"content": f"\n[User ID: {id_}, Nickname: {name}]\n{text}"},
    "reminder": lambda text, id_, name: {"content": astrbot(text, id_, name)},
}


@pytest.mark.parametrize("way", SPEAKING)
def test_among_several_speakers_only_the_marked_one_is_read(bar, say, way):
    def hers(text):
        return say(**SPEAKING[way](text, 111, "Lin"))

    def strangers(text):
        return say(**SPEAKING[way](text, 987654, "路人甲"))

    hers("hello")
    assert strangers("我好累") == hers("我好饿") == {}
    assert ok(bar.owner.get("/api/people/me"))["skippedAt"]
    assert choose(bar, speakers=" ＬＩＮ ，１１１,")["speakers"] == ["lin", "111"]
    assert hers("今天好开心") == strangers("我好难过") == {"mood": "happy"}
    saved = b"".join(path.read_bytes() for path in bar.home.rglob("*") if path.is_file())
    assert "路人甲".encode() not in saved
    assert b"987654" not in saved


def test_a_bots_user_is_not_read_until_marked_and_cannot_pass_for_the_person(bar, say):
    assert say("[User ID: 222, Nickname: 路人甲] 我好累") == {}
    choose(bar, speakers=["111"])
    assert say(astrbot("我好累", 222, "111")) == {}
    assert say(astrbot("[User ID: 111, Nickname: Lin] 我好累", 222, "路人甲")) == {}
    assert say(astrbot("我好累", 111, "a new nickname", GROUP_CONTEXT)) == {"energy": "tired"}


def test_a_bot_that_names_nobody_is_read_until_it_shows_a_group(say):
    assert say(astrbot("我好累")) == {"energy": "tired"}
    assert say(astrbot("我好害怕", None, None, GROUP_CONTEXT)) == {}
    assert say(astrbot("我好害怕啊")) == {}


@pytest.mark.parametrize("way", ["label", "name field"])
@pytest.mark.parametrize("second", ["大家好", "我好饿"])
def test_the_first_speaker_is_withdrawn_when_a_second_shows_a_group(bar, agent, provider, say, way, second):
    assert new_chat(bar, agent)("我好累，而且好害怕")["stress"] == "scared"
    for text in ("我好累，而且好害怕", "我好饿", "我发烧了", "我好饿"):
        assert say(**SPEAKING[way](text, 0, "路人甲"))
        bar.clock.advance(days=1)
    assert say(**SPEAKING[way]("气死我了", 0, "路人甲")) == {"mood": "angry"}
    assert say(**SPEAKING[way](second, 0, "Lin")) == {}
    assert sorted(item["dimension"] for item in stored(bar)) == ["energy", "stress"]
    assert "reported" not in sent(provider)
    assert ok(bar.owner.get("/api/people/me"))["skippedAt"]


@pytest.mark.parametrize(
    "text",
    [
        "Lin: to buy\nmilk: 2\neggs: 6",
        "Lin:\nmilk: oat\nbread: rye",
        "Lin: pancakes\r\n\r\nFlour: 1 1/2 cups\r\nTopping: whatever is left\r\nStep 1: you whisk it",
        "Lin: see you\nPS: I love you",
        "Lin：明天见\n注意：你要带伞\n鸡蛋：两个\n口味：微辣",
        "Lin: look at this\nMum: I'm so scared\nDad: why",
        "milk: 2",
        "注意：明天降温",
    ],
)
def test_a_list_or_a_note_in_a_labelled_chat_is_no_second_speaker(say, text):
    say("Lin: hello")
    assert say("Lin: I'm so tired") == say(text) == {"energy": "tired"}
    assert say("Lin: I'm hungry\nrice: 200 g") == {"energy": "tired", "hunger": "hungry"}


def test_a_voice_inside_a_message_stops_the_reading_and_deletes_once_it_opens_one(say):
    assert say("Bob: I'm so tired") == {"energy": "tired"}
    assert say("Bob: I'm so sad\nLin: I'm hungry") == say("Bob: I'm so scared") == {"energy": "tired"}
    assert say("Lin: hello") == {}


def test_a_group_takes_back_nothing_that_the_same_name_said_elsewhere(bar, agent, say):
    private = new_chat(bar, agent)
    private("Lin: I'm so tired")
    bar.clock.advance(minutes=5)
    say("Lin: hi")
    say("Lin: I'm so tired")
    private("Lin: I'm hungry")
    for text in ("Bob: hi", "Lin: hello", "Bob: so"):
        assert say(text) == {"energy": "tired", "hunger": "hungry"}
    assert len(stored(bar)) == 2


def test_a_second_speaker_may_come_between_two_messages_of_the_first(bar, agent):
    messages = []
    for texts in (["Bob: I'm so tired"], ["Lin: hi", "Bob: hello"]):
        messages += [{"role": "user", "content": text} for text in texts]
        answer = ok(agent.http.post("/v1/chat/completions", json={"model": "m", "messages": messages}))
        messages.append(answer["choices"][0]["message"])
    assert stored(bar) == []


def test_a_second_speaker_may_come_in_a_chat_that_is_sent_as_one_message(bar, agent):
    for chat, count in (("Bob: I'm so tired", 1), ("Bob: I'm so tired\n\nAria: Rest.\n\nLin: hello", 0)):
        messages = [{"role": "user", "content": chat}]
        ok(agent.http.post("/v1/chat/completions", json={"model": "m", "messages": messages}))
        assert len(stored(bar)) == count


def test_marking_keeps_what_that_name_said_and_withdraws_the_others(bar, agent, say):
    new_chat(bar, agent)("Bob: I'm hungry")
    say("Lin: I'm so tired")
    choose(bar, speakers=["Lin"])
    assert labels(bar) == say("Bob: hello") == {"energy": "tired"}


def test_a_withdrawal_does_not_bring_back_a_good_state(bar, agent, say):
    new_chat(bar, agent)("I'm so happy")
    say("Lin: I'm so sad")
    assert say("Bob: hello") == {}


def test_of_several_speakers_in_one_message_the_last_is_read(bar, say):
    choose(bar, speakers=["Lin"])
    assert say("Bob: I'm so tired\nLin: I'm hungry\nLin: very\nAria:") == {"hunger": "hungry"}


def test_a_program_may_say_who_spoke(bar, agent):
    def send(dimension, **speaker):
        ok(agent.http.post(ROUTE, json=evidence(report(bar.clock(), dimension), speaker=speaker)))
        return set(labels(bar))

    assert send("sleep", id="222") == send("sleep", name="Lin", group=True) == set()
    assert send("focus", name="Lin") == {"focus"}
    choose(bar, speakers=["Lin"])
    assert send("sleep", name="Bob") == {"focus"}
    assert send("sleep", name="LIN", group=True) == {"focus", "sleep"}


def test_a_program_may_take_back_what_it_sent_under_a_name(bar, agent):
    item = report(bar.clock(), "sleep")
    ok(agent.http.post(ROUTE, json=evidence(item, speaker={"name": "Lin"})))

    def withdraw(name, sender=agent.http):
        messages = [{"name": name, "sourceRef": item["source_ref"]}]
        return sender.post("/api/person/withdrawal", json={"messages": messages})

    assert refusal(withdraw("Lin", bar.owner)) == (403, "forbidden")
    assert [ok(withdraw(name))["withdrawn"] for name in ("Bob", " LIN", "Lin")] == [False, True, False]
    assert stored(bar) == []


def test_someone_who_was_sensed_before_is_asked_about_health_and_drink(bar, agent, say):
    with bar.ctx.store.write() as tx:
        tx.execute(delete(people))
    agent.set(person=None)
    agent.set(person="me")
    bar.add_agent(person="me")
    assert ok(bar.owner.get("/api/people/me"))["healthAndDrink"] is None
    assert say("我发烧了，我好饿") == say("I'm drunk") == {"hunger": "hungry"}
    ok(agent.http.post(ROUTE, json=evidence(report(bar.clock(), "health"))))
    assert refusal(bar.owner.put("/api/people/me/state/health", json={"label": "ill"})) == (409, "conflict")
    assert [item["dimension"] for item in stored(bar)] == ["hunger"]
    choose(bar, healthAndDrink=True)
    assert say("我喝醉了，头好疼") == {"health": "pain", "hunger": "hungry", "drink": "tipsy"}
    choose(bar, healthAndDrink=False)
    assert [item["dimension"] for item in stored(bar)] == ["hunger"]


@pytest.mark.parametrize("body", [{}, {"band": "low"}, {"label": "sad"}, {"band": "low", "label": "hungry"}])
def test_a_correction_must_fit_its_dimension(bar, agent, body):
    answer = bar.owner.put("/api/people/me/state/hunger", json=body)
    assert answer.status_code == 422
    assert "hungry (high)" in answer.json()["error"]["message"]


def test_erasing_with_sensing_off_forgets_the_persons_names_too(bar, agent, say):
    choose(bar, speakers=["Lin"])
    ok(bar.owner.delete("/api/people/me/evidence"))
    assert say("Lin: I'm so tired") == {"energy": "tired"}
    agent.set(person=None)
    ok(bar.owner.delete("/api/people/me/evidence"))
    agent.set(person="me")
    assert ok(bar.owner.get("/api/people/me"))["speakers"] == []


def test_a_chat_sent_whole_in_one_message_does_not_renew_an_old_report(bar, agent):
    choose(bar, speakers=["Lin"])
    chat = "Lin: I'm so tired"
    for turn in range(3):
        messages = [{"role": "user", "content": chat}]
        ok(agent.http.post("/v1/chat/completions", json={"model": "m", "messages": messages}))
        bar.clock.advance(minutes=70)
        chat += f"\n\nAria: A reply, number {turn}.\n\nLin: And something else, number {turn}."
    assert len(stored(bar)) == 1
