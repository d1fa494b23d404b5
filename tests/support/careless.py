"""A seeded app that edits, swipes, branches, repeats itself and slides its window."""

import copy
import itertools
import json
import random
from dataclasses import dataclass, field

from tests.support.provider import PROTOCOLS, Call, Reply
from tests.support.provider.chat import Chat

COMMON_MESSAGES = ("okay", "嗯嗯")
COMMON_REPLY = "Mm-hm."
_WORDS = [
    "rain",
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
    hidden: bool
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
            if self.turns and self.dice.random() < 0.6:
                careless = self.dice.choice(self.HABITS)
                self.log.append(careless.__name__)
                careless(self)
            self.say()

    def say(self):
        turn = Turn("", self.blacked_out)
        turn.message = self.dice.choice(COMMON_MESSAGES) if self.dice.random() < 0.25 else self._words(turn)
        if self.dice.random() < 0.15 and turn.message not in COMMON_MESSAGES:
            turn.image = self._mark(turn)
        self.turns.append(turn)
        self.swipes = []
        self.log.append(f"say {turn.message!r} hidden={turn.hidden}")
        self._answer()

    def regenerate(self):
        self.swipes.append(self.turns[-1].steps)
        self._answer()

    def swipe_back(self):
        self.regenerate()
        self.turns[-1].steps = self.swipes[0]

    def edit_and_resend(self):
        if (turn := self.turns[-1]).message not in COMMON_MESSAGES:
            turn.message += self.dice.choice(" \n") + self._mark(turn) * (turn.hidden == self.blacked_out)
            self._answer()

    def edit_an_old_message(self):
        turn = self.dice.choice(self.turns)
        if turn.steps and turn.steps[-1].text != COMMON_REPLY and not turn.edited:
            turn.message, turn.edited = self._words(turn), True
            self._forget_reasoning()

    def edit_an_old_reply(self):
        turn = self.dice.choice(self.turns)
        if turn.steps and turn.message not in COMMON_MESSAGES and not turn.edited:
            text = turn.steps[-1].text
            turn.steps[-1].text = self.dice.choice([self._words(turn), text[: len(text) * 2 // 3]])
            turn.edited = True
            self._forget_reasoning()

    def delete_a_turn(self):
        if len(self.turns) > 2:
            del self.turns[self.dice.randrange(len(self.turns) - 1)]
            self._forget_reasoning()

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
            self.branches.append(copy.deepcopy(self.turns))
            del self.turns[self.dice.randrange(1, len(self.turns) - 1) :]
            self._forget_reasoning()
            # With the same words in the same place, a branch could not be told from a regenerate.
            turn = Turn("", self.blacked_out)
            turn.message = self._words(turn)
            self.turns.append(turn)
            self._answer()

    def return_to_a_branch(self):
        if self.branches:
            self.turns = self.branches.pop()
            self._forget_reasoning()

    def slide_the_window(self):
        self.window = self.dice.choice([None, 3, 5, 8])
        self._forget_reasoning()

    def reshape(self):
        self.blocks = not self.blocks
        if self.switches:
            self.protocol = self.dice.choice(PROTOCOLS)
        self._forget_reasoning()

    HABITS = (
        *(regenerate, swipe_back, edit_and_resend, edit_an_old_message, edit_an_old_reply, delete_a_turn),
        *(delete_a_reply, strip_tool_calls, branch, return_to_a_branch, slide_the_window, reshape),
    )

    def _mark(self, turn):
        mark = f"{self.dice.getrandbits(32):08x}{next(self.numbers):04}"
        turn.marks.add(mark)
        return mark

    def _words(self, turn):
        words = self.dice.sample(_WORDS, self.dice.randint(0, 4))
        words.insert(self.dice.randint(0, len(words)), self._mark(turn))
        return " ".join(words) + (f"\n\n{self._mark(turn)}" if self.dice.random() < 0.2 else "")

    def _forget_reasoning(self):
        """A provider would refuse reasoning from before the app's own change, with or without a gateway."""
        for step in (step for turn in self.turns for step in turn.steps):
            step.native = None

    def _answer(self):
        turn, chat = self.turns[-1], self.chats[self.protocol]
        turn.steps, turn.edited = [], False
        if self.window:
            self._forget_reasoning()
        for calls_left in range(self.dice.choice([0, 0, 0, 1, 2]), -1, -1):
            calls = [Call("look", {"at": self._mark(turn)})] if calls_left else []
            text = "" if calls else COMMON_REPLY if self.dice.random() < 0.2 else self._words(turn)
            self.provider.script(Reply(text, calls, thinking=self._mark(turn) * self.dice.randint(0, 1)))
            sent = self.turns[-self.window :] if self.window else self.turns
            chat.turns = [self._messages(each, chat) for each in sent]
            answer = chat.send()
            self._check(sent, json.dumps(chat.turns, ensure_ascii=False))
            results = [(call.id, self._mark(turn)) for call in answer.calls]
            turn.steps.append(Step(answer.text, answer.calls, results, (self.protocol, answer.messages)))

    def _messages(self, turn, chat):
        human = chat.human(turn.message, turn.image)
        if self.blocks and not turn.image:
            kind = "input_text" if self.protocol == "responses" else "text"
            human["content"] = [
                {"type": kind, "text": f"{part} "} for part in turn.message.split("\n\n") if part.strip()
            ]
        messages = [human]
        for step in turn.steps:
            messages += step.native[1] if step.native else _assistant(self.protocol, step)
            messages += chat.results(step.results) if step.results else []
        return messages

    def _check(self, sent, as_sent):
        seen, story = self.provider.last, "\n".join(self.log)
        visible = [turn for turn in sent if not turn.hidden or turn is sent[-1]]
        for turn in sent:
            marks = {mark for mark in turn.marks if mark in as_sent} - _reasoning_in(as_sent, turn)
            if any(turn is each for each in visible):
                assert all(mark in seen.text for mark in marks), f"lost: {turn}\n{story}"
            else:
                assert not any(mark in seen.text for mark in turn.marks), f"leaked: {turn}\n{story}"
                self.secrets_kept += len(marks)
        for message in COMMON_MESSAGES:
            assert seen.text.count(message) == sum(turn.message == message for turn in visible), story


def _reasoning_in(as_sent, turn):
    """Signed reasoning may be taken out of a visible turn."""
    keys = ('"thinking": "', '"summary_text", "text": "')
    summaries = {mark for mark in turn.marks if f'{mark}", "type": "summary_text"' in as_sent}
    return summaries | {mark for mark in turn.marks if any(key + mark in as_sent for key in keys)}


def _assistant(protocol, step):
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
