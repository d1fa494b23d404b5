"""The chats that are sent. Each request adds a turn that was never seen before."""

import itertools
import json
import random
from dataclasses import dataclass, field

SECRET = "the-key-is-under-the-mat"
NOTE = "[Proof state]"
TURN_MARK = "turn#"
STREAM_EVENTS = 100
FEWEST_TURNS = 5
_SENTENCE = (
    "we walked along the river and then it began to rain so you laughed about my old coat again while "
    "nobody in that small café seemed to mind 后来 我们 沿着 河边 慢慢 走 回家"
)
_numbers = itertools.count(1)


@dataclass(frozen=True)
class Workload:
    name: str
    messages: int
    message_bytes: int
    streamed: bool = False
    deletes: bool = False
    """Each request lacks the turn before the last, so the whole chat must be read and lined up."""


WORKLOADS = (
    Workload("short", 12, 80),
    Workload("100 KB", 200, 470),
    Workload("1 MB", 2000, 470),
    Workload("stream", 12, 80, streamed=True),
    Workload("100 KB, edited", 200, 470, deletes=True),
)


def prose(seed, size):
    chance, text = random.Random(seed), ""
    while len(text.encode()) < size:
        text += chance.choice(_SENTENCE.split()) + " "
    return text.strip()


def reply_to(number, size):
    """The upstream and the client both work this out, so the client need not parse an answer."""
    return f"Reply {number}: {_PROSE[size]}."


_PROSE = {workload.message_bytes: prose(0, workload.message_bytes - 20) for workload in WORKLOADS}


def _message(role, text):
    return json.dumps({"role": role, "content": text}, ensure_ascii=False).encode()


@dataclass
class Chat:
    """It grows by a turn with each request. Every so often it branches from its past again."""

    workload: Workload
    past: bytes = _message("system", "You are a warm companion.")
    recent: list[bytes] = field(default_factory=list, init=False)

    def next_body(self, opening="", *, keep=False):
        size, number = self.workload.message_bytes, next(_numbers)
        human = b"," + _message("user", f"{opening}{_PROSE[size]} {TURN_MARK}{number}/{size}.")
        stream = b'"stream":true,' if self.workload.streamed else b""
        if len(self.recent) == max(FEWEST_TURNS, self.workload.messages // 20):
            self.recent.clear()
        body = b'{"model":"bench",%s"messages":[%s]}' % (stream, b"".join([self.past, *self.recent, human]))
        turn = human + b"," + _message("assistant", reply_to(number, size))
        if keep:
            self.past += turn
        else:
            self.recent = [turn] if self.workload.deletes else [*self.recent, turn]
        return body

    def window(self):
        """The same past in another window."""
        return Chat(self.workload, self.past)
