"""The chats that are sent. Each request adds a turn that was never seen before."""

import itertools
import json
import random
from dataclasses import dataclass, field
from typing import Literal

from proofbar.wire.tags.folds import FOLDS

SECRET = "the-key-is-under-the-mat"
NOTE = "[Proof state]"
TURN_MARK = "turn#"
STREAM_EVENTS = 100
FEWEST_TURNS = 5
_SENTENCE = (
    "we walked along the river and then it began to rain so you laughed about my old coat again while "
    "people in that small café seemed to mind 后来 我们 沿着 河边 慢慢 走 回家"
)
_numbers = itertools.count(1)


@dataclass(frozen=True)
class Workload:
    name: str
    messages: int
    message_bytes: int
    work: Literal["none", "notes", "hiding"] = "none"
    """`notes`: the agent has been drinking, writes asides, and the window slides with every request.
    `hiding`: a tenth of the turns lie in a past blackout. Both also sense the person."""
    streamed: bool = False


SHORT_HIDING = Workload("short, hiding", 12, 80, "hiding")
HIDING = Workload("100 KB, hiding", 200, 470, "hiding")
WORKLOADS = (
    Workload("short", 12, 80),
    Workload("100 KB", 200, 470),
    Workload("1 MB", 2000, 470),
    Workload("stream", 12, 80, streamed=True),
    Workload("100 KB, notes, asides, sliding", 200, 470, "notes"),
    SHORT_HIDING,
    HIDING,
    Workload("1 MB, hiding", 2000, 470, "hiding"),
)
_CLAUSES = [" ".join(random.Random(seed).choices(_SENTENCE.split(), k=8)) for seed in range(997)]


def prose(number, size):
    """Clauses of about 45 bytes, none of which any other message has."""
    return ", ".join(f"{_CLAUSES[(number * 13 + at) % 997]} {number}" for at in range(max(1, size // 48)))


def reply_to(number, size):
    """The upstream and the client both work this out, so the client need not parse an answer."""
    return f"Reply {prose(-number, size)}."


def _message(role, text):
    return json.dumps({"role": role, "content": text}, ensure_ascii=False).encode()


_SYSTEM = _message("system", "You are a warm companion.")
_ASIDE = "I wonder whether she can tell."
ASIDE_TAG = f"<inner_voice>{_ASIDE}</inner_voice>\n\n"
_FOLD = FOLDS["details"]
_SHOWN_ASIDE = f"{_FOLD.open('Unspoken')}{_ASIDE}{_FOLD.closing}\n\n"


@dataclass
class Chat:
    """It grows by a turn with each request. Every so often it branches from its past again, or it slides."""

    workload: Workload
    past: list[bytes] = field(default_factory=list)
    recent: list[bytes] = field(default_factory=list, init=False)

    def next_body(self, opening="", *, keep=False):
        size, number, has_asides = self.workload.message_bytes, next(_numbers), self.workload.work == "notes"
        mark = f"{TURN_MARK}{number}/{size}/{int(has_asides)}"
        human = b"," + _message("user", f"{opening}{prose(number, size)} {mark}.")
        stream = b'"stream":true,' if self.workload.streamed else b""
        if len(self.recent) == max(FEWEST_TURNS, self.workload.messages // 20):
            self.recent.clear()
        messages = b"".join([_SYSTEM, *self.past, *self.recent, human])
        turn = human + b"," + _message("assistant", _SHOWN_ASIDE * has_asides + reply_to(number, size))
        if keep or has_asides:
            self.past = [*self.past[not keep :], turn]
        else:
            self.recent.append(turn)
        return b'{"model":"bench",%s"messages":[%s]}' % (stream, messages)

    def window(self):
        """The same past in another window."""
        return Chat(self.workload, self.past)


def answer_to(body):
    """What the model writes."""
    start = body.rindex(TURN_MARK.encode()) + len(TURN_MARK)
    number, size, has_asides = map(int, body[start : body.index(b".", start)].split(b"/"))
    return ASIDE_TAG * has_asides + reply_to(number, size)
