"""What every protocol shares: a reply that builds up while its text is being edited."""

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field

from proofbar.refusal import Refusal
from proofbar.wire.replies.reply import Outcome, Reply, ToolCall, Usage
from proofbar.wire.replies.shapes import Json, text_at
from proofbar.wire.tags import EchoFilter, Showing, TagFilter, merge_marks

MAX_REPLY_CHARACTERS = 16_000_000


class Passage:
    """One text block, as the client sees it."""

    def __init__(self, showing: Showing | None) -> None:
        self.tags = TagFilter(showing) if showing and showing.reads_tags else None
        self._echoes = (
            EchoFilter(showing.notes, showing.silent, showing.note_bodies)
            if showing and showing.notes
            else None
        )
        self.shown: list[str] = []

    def feed(self, text: str) -> str:
        text = self._echoes.feed(text) if self._echoes else text
        self.shown.append(self.tags.feed(text) if self.tags else text)
        return self.shown[-1]

    def whole(self, text: str) -> str:
        if self._echoes and (kept := self._echoes.end(text)) != text:
            text = kept.rstrip()
        self.shown.append(self.tags.whole(text) if self.tags else text)
        return self.shown[-1]

    @property
    def pending(self) -> bool:
        return any(each and each.pending for each in (self._echoes, self.tags))

    def end(self) -> str:
        rest = self._echoes.end() if self._echoes else ""
        self.shown.append(self.tags.feed(rest) + self.tags.end() if self.tags else rest)
        return self.shown[-1]


@dataclass
class Call:
    id: str = ""
    name: str = ""
    arguments: list[str] = field(default_factory=list)


class Draft:
    """One reply so far. Its parts are keyed by their place in the answer."""

    def __init__(self, showing: Showing | None) -> None:
        self.passages: dict[Hashable, Passage] = defaultdict(lambda: Passage(showing))
        self.calls: dict[Hashable, Call] = defaultdict(Call)

    def reply(self, outcome: Outcome) -> Reply:
        filters = [passage.tags for passage in self.passages.values() if passage.tags]
        choices = [choice for tags in filters for choice in tags.choices]
        texts = (_joined(passage.shown) for passage in self.passages.values())
        return Reply(
            outcome,
            texts=tuple(filter(None, texts)),
            tool_calls=tuple(ToolCall(c.id, c.name, _joined(c.arguments)) for c in self.calls.values()),
            marks=merge_marks(choices, [tags.marks for tags in filters]),
        )


class ReplyReader(ABC):
    """Reads one answer, and edits its JSON in place where tags change the text."""

    def __init__(self, showing: Showing | None) -> None:
        self.showing = showing
        self.outcome: Outcome = "cut"
        self.streamed = True
        self.edited = False
        """Whether the JSON last read was changed."""
        self.inserted: list[Json] = []
        """Events to send ahead of the one last read."""
        self.id = ""
        self.usage: Usage | None = None
        self._characters = 0

    @abstractmethod
    def read_whole(self, body: Json) -> None: ...

    @abstractmethod
    def read_event(self, event: Json) -> None: ...

    @abstractmethod
    def release(self) -> None:
        """Insert events for whatever text is still held back."""

    @abstractmethod
    def reply(self) -> Reply: ...

    @property
    def seems_whole(self) -> bool:
        """Whether nothing is lost if the connection breaks now."""
        return self.outcome != "cut"

    def read_done(self) -> None:
        """`data: [DONE]` closes only the protocols with no closing event of their own."""
        return

    def close(self, outcome: Outcome) -> None:
        self.release()
        if self.outcome != "errored":
            self.outcome = outcome

    def show(self, passage: Passage, holder: Json, key: str, *, last: bool = False) -> None:
        """Put `holder[key]` through the passage, and leave there what the reader is to see."""
        text = self.counted(text_at(holder, key))
        if last and not self.streamed and not passage.shown:
            shown = passage.whole(text)
        else:
            shown = passage.feed(text) + (passage.end() if last else "")
        if shown != text:
            holder[key] = shown
            self.edited = True

    def counted(self, text: str) -> str:
        self._characters += len(text)
        if self._characters > MAX_REPLY_CHARACTERS:
            raise Refusal(
                "upstream_failed",
                f"The provider's reply ran past {MAX_REPLY_CHARACTERS:,} characters.",
                f"服务商的回复超过了 {MAX_REPLY_CHARACTERS:,} 个字符。",
            )
        return text


ReaderFactory = Callable[[Showing | None], ReplyReader]


def _joined(pieces: list[str]) -> str:
    """Also joins the halves of an emoji that came in two deltas, as the client will."""
    return "".join(pieces).encode("utf-16-le", "surrogatepass").decode("utf-16-le", "surrogatepass")
