"""The matcher and the masks, called directly: no server, store or clock."""

import json
import random
from dataclasses import replace
from datetime import UTC, datetime

import pytest

from proofbar.history import Plan, Setting, new_attempt, recognise, record_reply, rewrite
from proofbar.history.attempt import Gap
from proofbar.history.parse.fingerprints import Fingerprinter
from proofbar.history.records import Records
from proofbar.packs import builtin_pack
from proofbar.wire.registry import DEFAULT
from proofbar.wire.replies import Reply, ToolCall
from proofbar.wire.requests import read_request, write_request

NIGHT = "night"
SETTING = Setting(
    Fingerprinter(b"key"),
    builtin_pack().apps,
    datetime(2026, 3, 6, tzinfo=UTC),
    {},
    {NIGHT: Gap(NIGHT, "[Memory gap]")},
)


def messages_of(*texts):
    return [{"role": ("user", "assistant")[at % 2], "content": text} for at, text in enumerate(texts)]


class Evening:
    def __init__(self):
        self.records, self.texts = Records(), []

    def chat(self, messages, open_blackout=""):
        return recognise(
            read_request(DEFAULT.request, json.dumps({"messages": messages}).encode()),
            self.records,
            replace(SETTING, open_blackout=open_blackout),
        )

    def say(self, message, reply, *, hidden=False, call=""):
        chat = self.chat(messages_of(*self.texts, message), NIGHT * hidden)
        attempt = new_attempt(chat, len(self.records.by_id) + 1)
        calls = (ToolCall(call, "look"),) if call else ()
        self.records.add(record_reply(attempt, Reply("complete", (reply,), calls), chat.matcher.reader))
        self.texts += [message, reply]
        return self

    def matched(self, *texts):
        """Each exchange's attempt, when a new message follows them."""
        matches = self.chat(messages_of(*texts, "And now?")).matches[:-1]
        self.evidence = [match.evidence for match in matches]
        return [match.attempt and match.attempt.id for match in matches]

    def sent(self, messages):
        chat = self.chat(messages)
        plan = Plan(builtin_pack().words_in("en").history)
        return json.loads(write_request(chat.request, rewrite(chat, plan).edits, {}))["messages"]


@pytest.fixture
def evening():
    return Evening().say("hi", "There you are at last.").say("hi", "You said that already, love.")


@pytest.mark.parametrize(
    "restyled",
    [
        "You said that already, love.",
        "[21:07] *You said that already,* love",
        "Mira: you SAID that already — love!",
        "2026-03-06 21:07 Ｙｏｕ said <b>that</b> already, love.",
        "<think>Again?</think>\nYou said that already, love.",
    ],
)
def test_the_reply_names_an_attempt_whatever_its_styling_and_its_message(evening, restyled):
    assert evening.matched("Something else", restyled) == [2]
    assert evening.evidence[0].own_reply


def test_a_tool_call_names_an_attempt_with_no_text_at_all(evening):
    evening.say("Look", "", call="call_7")
    call = {"role": "assistant", "tool_calls": [{"id": "call_7"}]}
    chat = evening.chat([*messages_of("Other words"), call, {"role": "tool", "tool_call_id": "call_7"}])
    assert (chat.ending.kind, chat.ending.earlier.id) == ("loop", 3)


def test_a_repeated_reply_names_nothing_and_the_message_decides():
    evening = Evening().say("Tea?", "Whatever you like, my dear.").say("Wine?", "Whatever you like, my dear.")
    assert evening.matched("Tea?", "Whatever you like, my dear.") == [1]
    assert (evening.evidence[0].own_reply, evening.evidence[0].message) == (False, True)
    assert evening.matched("Gin?", "Whatever you like, my dear.") == [None]


def test_neighbours_decide_between_exchanges_of_the_same_words():
    evening = Evening().say("ok", "Mm.").say("Look at the moon", "It is very round tonight.").say("ok", "Mm.")
    assert evening.matched(*evening.texts[:4]) == [1, 2]
    assert evening.evidence[0].before_next
    assert evening.matched(*evening.texts[2:]) == [2, 3]
    assert evening.evidence[1].after_previous


@pytest.mark.parametrize("hidden", [0, 1])
def test_only_a_tie_that_survives_every_signal_hides(hidden):
    evening = Evening()
    for number in range(2):
        evening.texts = [f"Chat {number}", f"The app's greeting number {number}"]
        evening.say("ok", "Mm.", hidden=number == hidden)
    evening.texts = []
    evening.say("Elsewhere", "Another chat altogether.")
    assert len({attempt.turn for attempt in evening.records.by_id.values()}) == 3
    assert evening.matched("ok", "Mm.") == [hidden + 1]


def test_a_common_message_with_an_unknown_reply_is_nobodys():
    evening = (
        Evening().say("Hello", "Good evening to you.").say("在吗", "在呢，刚才一直在想你。", hidden=True)
    )
    assert evening.matched("在吗", "这是别处的一段旧对话。") == [None]


@pytest.mark.parametrize(
    ("last", "kind"),
    [
        (["hi"], "regenerate"),
        (["Other words"], "edit"),
        (["hi", "You said that already, love."], "continuation"),
    ],
)
def test_the_end_of_a_request_is_told_by_what_stood_there_before(evening, last, kind):
    assert evening.chat(messages_of(*evening.texts[:2], *last)).ending.kind == kind


_PIECES = [
    'say "walrus" twice',
    "back\\slash walrus",
    "海象在门口等你",
    "<i>tusks</i> & more",
    "true",
    "42",
    "ok",
    "🙂",
]
_JOINTS = [", ", ". ", "\n", "，", ": ", "\t", " — "]


@pytest.mark.parametrize("seed", range(40))
def test_a_masked_copy_holds_no_hidden_clause_and_json_stays_json(seed):
    dice = random.Random(seed)

    def text(mark):
        pieces = [*dice.sample(_PIECES, 3), f"{mark} number {seed} of the night"]
        return "".join(piece + dice.choice(_JOINTS) for piece in dice.sample(pieces, 4))

    evening = Evening().say("A sober message of some length", "And a sober reply to go with it.")
    evening.say(text("secret"), text("whispered"), hidden=True)
    rows = [{"id": 42, "ok": True, "text": each} for each in evening.texts]
    copy = json.dumps(rows, ensure_ascii=dice.random() < 0.5, indent=dice.choice([None, 2]))
    nested = dice.random() < 0.5
    system = {"role": "system", "content": json.dumps({"memory": copy}) if nested else copy}
    masked = evening.sent([system, *messages_of("Hello")])[0]["content"]
    read = json.loads(json.loads(masked)["memory"] if nested else masked)
    assert read[:2] == rows[:2]
    assert [(row["id"], row["ok"]) for row in read] == [(42, True)] * 4
    assert not any(word in str(read) for word in ("secret", "whispered", "海象"))


@pytest.mark.parametrize(
    ("secret", "copy", "masked"),
    [
        (
            "I am moving to Lisbon in March.",
            "Sam said I am moving to *Lisbon* in March today",
            "Sam said […] today",
        ),
        ("我三月要搬去里斯本了。", "她昨晚说我三月要搬去里斯本了还哭了", "她昨晚说[…]还哭了"),
        ("我三月要搬去里斯本了。", json.dumps("她说我三月要搬去里斯本了呢"), '"\\u5979\\u8bf4[…]\\u5462"'),
        ("I am moving to Lisbon in March.", "He thinks I am moving to Lisbon in his dreams", None),
    ],
)
def test_a_hidden_clause_is_masked_inside_a_longer_one(secret, copy, masked):
    evening = Evening().say(secret, "Then I shall come and visit.", hidden=True)
    sent = evening.sent([{"role": "system", "content": copy}, *messages_of("Hello")])
    assert sent[0]["content"] == (masked or copy)


def test_two_messages_that_got_one_stock_reply_are_one_exchange(evening):
    evening.say("ok", "Mm.")
    asked = [*messages_of(*evening.texts, "I sold the boat"), *messages_of("Do not tell")]
    chat = evening.chat(asked, NIGHT)
    evening.records.add(record_reply(new_attempt(chat, 4), Reply("complete", ("Mm.",)), chat.matcher.reader))
    sent = evening.sent([*asked, {"role": "assistant", "content": "Mm."}, *messages_of("Morning")])
    assert [message["content"] for message in sent[:-1]] == evening.texts


def test_a_hidden_message_that_was_sent_anew_is_visible_without_its_reply(evening):
    start, secret = list(evening.texts), "I sold the boat last spring"
    evening.say(secret, "You never did that.", hidden=True).texts = list(start)
    evening.say(secret, "Whatever for, love?").texts = []
    evening.say("Elsewhere", "Another chat altogether.")
    sent = evening.sent([*messages_of(*start, secret), *messages_of("And now?")])
    assert sent[-2]["content"] == secret


def test_only_a_whole_hidden_clause_is_masked_inside_another():
    evening = Evening().say("猫咪火锅晚风月亮都是秘密", "那我替你保密好了", hidden=True)
    card = {"role": "system", "content": "她喜欢猫咪火锅晚风月亮和地铁"}
    assert evening.sent([card, *messages_of("Hello")])[0] == card
