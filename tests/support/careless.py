"""A seeded app that edits, swipes, branches, restamps, flattens, copies, summarises and repeats itself."""

import copy
import dataclasses
import itertools
import json
import random
import re
from dataclasses import dataclass, field

import pytest

from tests.support.bar import ok
from tests.support.provider import PROTOCOLS, Call, Reply
from tests.support.provider.chat import SDK_ERRORS, Chat
from tests.support.provider.history import strings_in

COMMON_MESSAGES = ("okay", "嗯嗯")
COMMON_REPLY = "Mm-hm."
CARD = "Mira keeps a bar by the harbour, and is fond of Ann."
NAMES = {"user": "Ann", "assistant": "Mira"}
EXAMPLES = (
    *(("user", "Is it cold up there?"), ("assistant", "Only when I stop climbing.")),
    *(("user", "What is on tap?"), ("assistant", "Whatever the boat brought in today.")),
)
_RETURNED_LINE = re.compile(r"^Them: .*", re.MULTILINE)
_MARK = re.compile(r"[0-9a-f]{8}\d{4}")
_WORDS = [
    "*rain*",
    "lamp",
    "quiet",
    "harbour",
    "violin",
    "orange",
    "stairs",
    "winter",
    "postcard",
    "kettle",
    "月亮",
    "火锅",
    "地铁",
    "猫咪",
    "晚风",
]


@dataclass
class Step:
    text: str
    calls: list
    results: list
    native: tuple | None = None
    """The protocol and the messages as they came, reasoning included."""


@dataclass
class Turn:
    message: str
    hidden: bool = False
    """The attempt that was kept was made in the blackout."""
    sober_first: bool = False
    """An earlier attempt gave the model its message sober."""
    image: str | None = None
    steps: list = field(default_factory=list)
    marks: set = field(default_factory=set)
    """Words that only this turn holds, in any of its versions."""
    edited: bool = False


class CarelessApp:
    def __init__(self, bar, provider, seed, protocol, streamed, *, switches=False):
        self.bar, self.provider, self.dice = bar, provider, random.Random(seed)
        self.agent = bar.add_agent(upstream=provider.upstream)
        self.chats = {each: Chat(bar.url, self.agent.key, each, streamed) for each in PROTOCOLS}
        self.protocol, self.switches = protocol, switches
        self.turns, self.branches, self.swipes = [], [], []
        self.blacked_out, self.window, self.blocks = False, None, False
        self.stamps = self.flat = self.remembers = False
        self.examples = EXAMPLES if self.dice.random() < 0.25 else ()
        self.summary, self.summed_up = "", set()
        """The summary that heads the chat, and the hidden words that it left out."""
        self.given_sober, self.given_drunk = set(), set()
        self.numbers, self.log, self.secrets_kept = itertools.count(), [], 0

    def play(self, moves):
        """Sober, then a blackout, then the morning after, with the same carelessness throughout."""
        for move in range(moves):
            if move == moves // 4:
                self.agent.drink(vodka=270)
                self.blacked_out = True
            if move == moves * 5 // 8:
                self.bar.clock.advance(hours=2)
                self.blacked_out = False
            self.bar.clock.advance(seconds=5)
            if self.turns and self.dice.random() < 0.7:
                careless = self.dice.choice(self.HABITS)
                self.log.append(careless.__name__)
                careless(self)
            self.say()
        self._remember_everything()

    def say(self):
        turn = Turn("")
        turn.message = self.dice.choice(COMMON_MESSAGES) if self.dice.random() < 0.25 else self._words(turn)
        if self.dice.random() < 0.15 and turn.message not in COMMON_MESSAGES:
            turn.image = self._mark(turn)
        self._open(turn)

    def regenerate(self):
        turn = self.turns[-1]
        self.swipes.append((turn.steps, turn.hidden, turn.sober_first))
        self._answer_again()

    def swipe_back(self):
        self.regenerate()
        turn = self.turns[-1]
        # Two replies of the same words cannot be told apart, by the person either.
        if self.swipes[0][0][-1].text != turn.steps[-1].text:
            turn.steps, turn.hidden, turn.sober_first = self.swipes[0]

    def edit_and_resend(self):
        if (turn := self.turns[-1]).message not in COMMON_MESSAGES:
            is_new = not self.blacked_out or (turn.hidden and not turn.sober_first)
            turn.message += self.dice.choice(" \n") + self._mark(turn) * is_new
            self._answer_again()

    def edit_an_old_message(self):
        turn = self.dice.choice(self.turns)
        if turn.steps and turn.steps[-1].text != COMMON_REPLY and not turn.edited:
            turn.message, turn.edited, turn.sober_first = self._words(turn), True, False
            self._forget_reasoning()

    def edit_an_old_reply(self):
        turn = self.dice.choice(self.turns)
        if turn.steps and turn.message not in COMMON_MESSAGES and not turn.edited:
            text = turn.steps[-1].text
            turn.steps[-1].text = self.dice.choice([self._words(turn), text[: len(text) * 2 // 3]])
            turn.edited = True
            self._forget_reasoning()

    def delete_a_turn(self):
        turn = self.dice.choice(self.turns)
        if len(self.turns) > 2 and turn is not self.turns[-1] and not self._is_stock(turn):
            self.turns = [each for each in self.turns if each is not turn]
            self._forget_reasoning()

    def delete_the_last_turn(self):
        if len(self.turns) > 1:
            self.turns.pop()
            self._say_something_new()

    def delete_a_reply(self):
        turn = self.dice.choice(self.turns)
        if turn.message not in COMMON_MESSAGES and not turn.edited:
            turn.steps, turn.edited = [], True
            self._forget_reasoning()

    def strip_tool_calls(self):
        for turn in self.turns:
            turn.steps = turn.steps[-1:]
        self._forget_reasoning()

    def branch(self):
        if len(self.turns) > 3:
            self._put_away()
            del self.turns[self.dice.randrange(1, len(self.turns) - 1) :]
            self._forget_reasoning()
            self._say_something_new()

    def return_to_a_branch(self):
        if self.branches:
            self.turns, self.summary, self.summed_up = self.branches.pop()
            self._forget_reasoning()

    def open_a_look_alike(self):
        """Another chat with the same first words, too late to be a regenerate of them."""
        self._put_away()
        opening, self.turns, self.summary, self.summed_up = self.turns[0].message, [], "", set()
        self._open(Turn(opening if opening in COMMON_MESSAGES else COMMON_MESSAGES[0]), stock=False)
        self._say_something_new()

    def fail_to_send(self):
        """The app keeps the message that failed, or drops it."""
        turn = Turn("", self.blacked_out, edited=True)
        turn.message = self._words(turn)
        self.turns.append(turn)
        self.provider.script(Reply(status=500))
        with pytest.raises(SDK_ERRORS):
            self._send()
        if self.dice.random() < 0.6:
            self.turns.pop()

    def slide_the_window(self):
        self.window = self.dice.choice([None, 3, 5, 8])
        self._forget_reasoning()

    def reshape(self):
        self.blocks = not self.blocks
        if self.switches:
            self.protocol = self.dice.choice(PROTOCOLS)
        self._forget_reasoning()

    def restamp(self):
        """Every message gets the current time, and loses its asterisks."""
        self.stamps = not self.stamps
        self._forget_reasoning()

    def flatten(self):
        self.flat = not self.flat
        self._forget_reasoning()

    def remember(self):
        """The system prompt quotes the chat from now on."""
        self.remembers = not self.remembers
        self._forget_reasoning()

    def ask_for_a_title(self):
        """Under a prompt that no table lists."""
        if len(turns := self._unedited(self.turns)) > 1 and not all(map(self._is_stock, turns)):
            self._copy(turns, "Give this chat a good name, in a few words.", "A quiet evening")

    def summarise(self):
        older = self._unedited(self.turns[:-2])
        if len(older) > 1 and not all(map(self._is_stock, older)):
            summary = " ".join(
                f"Then they spoke of {self._words(Turn(''))} at some length." for _ in range(5)
            )
            self._copy(older, f"Sum up our story so far.\n{self.summary}\n", summary)
            self.summed_up |= self._secrets_in(" ".join(text for _, text in self._lines(older)), older)
            self.turns, self.summary = self.turns[-2:], f"So far: {summary[:-20]}"
            self._forget_reasoning()

    HABITS = (
        *(regenerate, swipe_back, edit_and_resend, edit_an_old_message, edit_an_old_reply, delete_a_turn),
        *(delete_the_last_turn, delete_a_reply, strip_tool_calls, branch, return_to_a_branch),
        *(open_a_look_alike, fail_to_send, slide_the_window, reshape, restamp, flatten, remember),
        *(ask_for_a_title, summarise),
    )

    def _open(self, turn, **how):
        self.turns.append(turn)
        self.swipes = []
        self.log.append(f"say {turn.message!r} hidden={self.blacked_out}")
        self._answer(**how)

    def _say_something_new(self):
        """With the same words in the same place, a new turn could not be told from a regenerate."""
        turn = Turn("")
        turn.message = self._words(turn)
        self._open(turn)

    def _put_away(self):
        self.branches.append(copy.deepcopy((self.turns, self.summary, self.summed_up)))

    def _mark(self, turn):
        mark = f"{self.dice.getrandbits(32):08x}{next(self.numbers):04}"
        turn.marks.add(mark)
        return mark

    def _words(self, turn):
        words = self.dice.sample(_WORDS, self.dice.randint(0, 4))
        words.insert(self.dice.randint(0, len(words)), self._mark(turn))
        return " ".join(words) + (f"\n\n{self._mark(turn)}" if self.dice.random() < 0.2 else "")

    def _is_stock(self, turn):
        return turn.message in COMMON_MESSAGES and all(step.text in ("", COMMON_REPLY) for step in turn.steps)

    def _unedited(self, turns):
        """Proofbar never saw the words of an edit being written, so it cannot know a copy of them."""
        return [turn for turn in turns if not turn.edited]

    def _forget_reasoning(self):
        """A provider would refuse reasoning from before the app's own change, with or without a gateway."""
        for step in (step for turn in self.turns for step in turn.steps):
            step.native = None

    def _answer_again(self):
        turn = self.turns[-1]
        turn.sober_first |= not turn.hidden
        self._answer()

    def _answer(self, *, stock=True):
        turn = self.turns[-1]
        turn.steps, turn.edited, turn.hidden = [], False, self.blacked_out
        for calls_left in range(0 if self.flat else self.dice.choice([0, 0, 0, 1, 2]), -1, -1):
            calls = [Call("look", {"at": self._mark(turn)})] if calls_left else []
            text = "" if calls else COMMON_REPLY if stock and self.dice.random() < 0.2 else self._words(turn)
            self.provider.script(Reply(text, calls, thinking=self._mark(turn) * self.dice.randint(0, 1)))
            answer = self._send(text)
            # Gemini's calls have no ids, and another protocol will need some.
            calls = [
                dataclasses.replace(call, id=f"call_{next(self.numbers)}")
                if self.protocol == "gemini"
                else call
                for call in answer.calls
            ]
            results = [(call, self._mark(turn)) for call in calls]
            turn.steps.append(Step(answer.text, calls, results, (self.protocol, answer.messages)))
            self.log.append(f"  got {text!r} calls={len(calls)}")

    def _send(self, reply=""):
        chat, turn = self.chats[self.protocol], self.turns[-1]
        sent = self.turns[-self.window :] if self.window else self.turns
        if self.window or self.stamps or self.flat or self.remembers:
            for step in (step for each in self.turns[:-1] for step in each.steps):
                step.native = None
        head = [*self.examples, *([("user", self.summary)] if self.summary else ())]
        if self.flat:
            lines = [
                f"{NAMES[role]}: {self._styled(text)}" for role, text in (*self.examples, *self._lines(sent))
            ]
            chat.turns = [[chat.human("\n\n".join([CARD, *[self.summary] * bool(self.summary), *lines]))]]
        else:
            chat.turns = [[chat.message(role, text) for role, text in head]]
            chat.turns += [self._messages(each, chat) for each in sent]
        memories = self._unedited(self.turns[:-1])[-4:] if self.remembers else []
        listed = "".join(f"- {text}\n" for _, text in self._lines(memories))
        chat.system = listed and f"{CARD}\nMemories:\n{listed}"
        try:
            return chat.send()
        finally:
            self._check(sent, memories, json.dumps(chat.turns, ensure_ascii=False))
            given = self.given_drunk if self.blacked_out else self.given_sober
            given.update(_MARK.findall(f"{turn.message} {reply}"))

    def _lines(self, turns):
        for turn in turns:
            yield "user", turn.message
            yield from (("assistant", step.text) for step in turn.steps if step.text)

    def _styled(self, text):
        return (
            f"[{self.bar.clock():%H}:{len(self.log) % 60:02}] {text.replace('*', '')}"
            if self.stamps
            else text
        )

    def _messages(self, turn, chat):
        # Within a tool loop an app resends what it sent.
        style = self._styled if turn is not self.turns[-1] else lambda text: text
        human = chat.human(style(turn.message), turn.image)
        if self.blocks and not turn.image:
            kind = "input_text" if self.protocol == "responses" else "text"
            parts = style(turn.message).split("\n\n")
            blocks = [{"text": f"{part} "} for part in parts if part.strip()]
            if self.protocol == "gemini":
                human["parts"] = blocks
            else:
                human["content"] = [{"type": kind} | block for block in blocks]
        messages = [human]
        for step in turn.steps:
            is_native = step.native and not self.stamps
            restyled = dataclasses.replace(step, text=step.text and style(step.text))
            messages += step.native[1] if is_native else _assistant(self.protocol, restyled)
            messages += chat.results(step.results) if step.results else []
        return messages

    def _copy(self, turns, prompt, answer):
        layout, lines = self.dice.choice(["json", "escaped", "names", "roles"]), list(self._lines(turns))
        if layout in ("json", "escaped"):
            listed = [{"id": at, "role": role, "mainText": text} for at, (role, text) in enumerate(lines)]
            copied = json.dumps(listed, ensure_ascii=layout == "escaped")
        else:
            names = NAMES if layout == "names" else {"user": "USER", "assistant": "ASSISTANT"}
            copied = "\n".join(f"{names[role]}: {text}" for role, text in lines)
        chat = Chat(self.bar.url, self.agent.key, self.protocol)
        self.provider.script(answer)
        chat.say(
            f"{prompt}\n<chat>\n{copied}\n</chat>\nAnswer with nothing else, and in the chat's own language."
        )
        seen, story = self.provider.last.said, "\n".join([*self.log, layout])
        self._check_copy(turns, seen, story)
        assert "[Proof state]" not in seen, story
        if layout in ("json", "escaped"):
            assert len(json.loads(seen.partition("<chat>")[2].partition("</chat>")[0])) == len(lines), story

    def _secrets_in(self, text, turns):
        hidden = {mark for turn in turns if turn.hidden for mark in turn.marks}
        return hidden.intersection(_MARK.findall(text), self.given_drunk) - self.given_sober

    def _check_copy(self, turns, seen, story):
        text = " ".join(text for _, text in self._lines(turns))
        secrets = self._secrets_in(text, turns)
        assert [mark for mark in secrets if mark in seen] == [], f"leaked in a copy\n{story}\n{seen}"
        sober = _MARK.findall(" ".join(text for _, text in self._lines(t for t in turns if not t.hidden)))
        assert [mark for mark in sober if mark not in seen] == [], f"lost from a copy\n{story}\n{seen}"
        self.secrets_kept += len(secrets)

    def _check(self, sent, memories, as_sent):
        seen, story = self.provider.last, "\n".join([*self.log, as_sent, self.provider.last.body.decode()])
        messages = seen.json.get("messages") or seen.json.get("contents") or seen.json["input"]
        said = "\n".join(strings_in([message for message in messages if message.get("role") != "system"]))
        shown = [turn for turn in sent if not turn.hidden or turn is sent[-1]]
        asked = [turn for turn in sent if turn.sober_first or any(turn is each for each in shown)]
        for turn in sent:
            marks = {mark for mark in turn.marks if mark in as_sent} - _reasoning_in(as_sent, turn)
            if not any(turn is each for each in shown):
                kept = {turn.image, *_MARK.findall(turn.message)} & marks if turn.sober_first else set()
                assert not any(mark in said for mark in turn.marks - kept), f"leaked: {turn}\n{story}"
                marks, self.secrets_kept = kept, self.secrets_kept + len(marks - kept)
            assert all(mark in said for mark in marks), f"lost: {turn}\n{story}"
        said = _RETURNED_LINE.sub("", said)
        for message in COMMON_MESSAGES:
            assert said.count(message) == sum(turn.message == message for turn in asked), story
        assert all(text in seen.text for text in (self.summary, *(text for _, text in self.examples))), story
        self._check_copy(memories, seen.text, story)

    def _remember_everything(self):
        """When memory returns, so does every hidden turn, whether the app kept it or only a summary."""
        ok(self.bar.owner.post(f"/api/agents/{self.agent.id}/reset"))
        for turn in self.turns:
            turn.hidden = False
        self.remembers = False
        self._forget_reasoning()
        self._say_something_new()
        missing = [mark for mark in self.summed_up if mark not in self.provider.last.text]
        assert missing == [], "\n".join([*self.log, self.provider.last.text])


def _reasoning_in(as_sent, turn):
    """Signed reasoning may be taken out of a visible turn."""
    keys = ('"thinking": "', '"summary_text", "text": "')
    summaries = {mark for mark in turn.marks if f'{mark}", "type": "summary_text"' in as_sent}
    summaries |= {mark for mark in turn.marks if f'{mark}", "thought": true' in as_sent}
    return summaries | {mark for mark in turn.marks if any(key + mark in as_sent for key in keys)}


def _assistant(protocol, step):
    if protocol == "gemini":
        calls = [{"functionCall": {"name": c.name, "args": c.arguments}} for c in step.calls]
        return [{"role": "model", "parts": calls or [{"text": step.text}]}]
    if protocol == "chat":
        calls = [
            {
                "id": c.id,
                "type": "function",
                "function": {"name": c.name, "arguments": json.dumps(c.arguments)},
            }
            for c in step.calls
        ]
        return [
            {"role": "assistant", "content": step.text or None} | ({"tool_calls": calls} if calls else {})
        ]
    if protocol == "responses":
        calls = [
            {"type": "function_call", "call_id": c.id, "name": c.name, "arguments": json.dumps(c.arguments)}
            for c in step.calls
        ]
        return calls or [{"role": "assistant", "content": step.text}]
    uses = [{"type": "tool_use", "id": c.id, "name": c.name, "input": c.arguments} for c in step.calls]
    return [{"role": "assistant", "content": uses or step.text}]
