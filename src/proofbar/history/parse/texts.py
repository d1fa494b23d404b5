"""A text as fingerprinted lines and clauses. Each text is read once, however often it is sent again."""

import re
from collections.abc import Callable, Container, Iterator, Sequence
from typing import Any, Literal, TypeVar

from msgspec import Struct

from proofbar.history.parse.fingerprints import (
    SPEAKER,
    Fingerprinter,
    without_name,
    without_preamble,
    without_spaces,
)
from proofbar.history.parse.letters import (
    INNER,
    LONG,
    clauses_in,
    edges_of,
    emoji_in,
    label_end,
    unstyled,
    words_in,
)
from proofbar.history.parse.passages import passages_in
from proofbar.history.parse.wrappers import Kind, Wrappers

_OPENING_BYTES = 36
_MOST_LINE_CHARACTERS = 40_000
_LONGEST_SEARCHED = 1000
"""A longer run of letters with no punctuation is data, such as a picture."""
_NEXT_SPEAKER = re.compile(r" (?=[A-Z]\w{0,15}: |\w{1,6}：)")
"""A chat that is copied onto one line has only a space before each name."""
_FOLD = re.compile(r"(?<=[a-z])\n(?=  +[a-z]\w*+(?!:))")
"""Where YAML has folded a long line."""
_NUMBERED_LABEL = re.compile(r"(?i)\[[a-z_ ]{0,24}id: ?[\d-]{1,24}\]\s*")
"""Such as [message_id: 7], which changes when a message is sent again."""
_NAMED = re.compile(SPEAKER)
_MEMO_CHARACTERS = 3_000_000
"""How much text is remembered as read. The results take a few bytes for each character."""

T = TypeVar("T")


class Line(Struct, frozen=True, gc=False):
    """A line, a file, or a whole wrapper of the app's."""

    start: int
    end: int
    kind: Kind | Literal["file"]
    fingerprint: int
    """Of its letters, without a speaker's name or a stamp."""
    exact: int
    size: int
    """Its letters, in bytes."""
    long: tuple[int, ...] = ()
    short: tuple[int, ...] = ()
    """`long` and `short` are its clauses."""

    def among(self, fingerprints: Container[int]) -> bool:
        return self.fingerprint in fingerprints or self.exact in fingerprints


class ReplyText(Struct, frozen=True, gc=False):
    lines: tuple[Line, ...]
    exact: int
    opening: int
    """How it begins, for when it is cut short. 0 if it is short already."""
    size: int


class Clause(Struct, frozen=True, gc=False):
    start: int
    end: int
    size: int
    keys: tuple[int, ...]
    """Its own fingerprint, and then those of its edges."""
    starts: tuple[int, ...] = ()
    """How it goes on from each of its words, by which another clause is found inside it."""

    @property
    def all_keys(self) -> tuple[int, ...]:
        return (*self.keys, *self.starts)

    @property
    def secret_keys(self) -> tuple[int, ...]:
        """What is recorded of it when it is hidden."""
        return (*self.keys, *self.starts[:1])


class Clauses(Struct, frozen=True, gc=False):
    each: tuple[Clause, ...]
    keys: tuple[int, ...]


class _Memo(dict[int, Any]):
    """Results by the hash of their text, so it holds no chat text. What goes unused for long is dropped."""

    def __init__(self) -> None:
        self._older: dict[int, Any] = {}
        self._size = 0

    def fill(self, salt: int, read: Callable[[str], T], text: str) -> T:
        value: T = self._older.get(hash(text) ^ salt) or read(text)
        if self._size > _MEMO_CHARACTERS:
            self._older, self._size = self.copy(), 0
            self.clear()
        self[hash(text) ^ salt] = value
        self._size += 100 + min(len(text), _MEMO_CHARACTERS // 8)
        return value


_memo = _Memo()


class Reader:
    """Reads the texts of one agent."""

    def __init__(self, fingerprinter: Fingerprinter, wrappers: Wrappers) -> None:
        self.fingerprinter, self.wrappers = fingerprinter, wrappers
        self.message = self._once(self._message)
        self.reply = self._once(self._reply)
        self.clauses = self._once(self._clauses)
        self.passage_keys = self._once(self._passages)
        self._starts = self._once(self._word_starts)

    def _once(self, read: Callable[[str], T]) -> Callable[[str], T]:
        salt = hash((self.fingerprinter.key, self.wrappers, read.__name__))
        return lambda text: _memo.get(hash(text) ^ salt) or _memo.fill(salt, read, text)

    def passage_key(self, passage: bytes) -> int:
        return self.fingerprinter.of(b"passage " + passage)

    def file(self, sample: bytes) -> Line:
        fingerprint = self.fingerprinter.of(sample)
        return Line(0, 0, "file", fingerprint, fingerprint, len(sample))

    def _message(self, text: str) -> tuple[Line, ...]:
        return self._lines(text, self.wrappers.split(text))

    def _passages(self, text: str) -> tuple[int, ...]:
        return tuple(self.passage_key(passage) for passage, _ in passages_in(text))

    def _reply(self, text: str) -> ReplyText:
        spoken = without_preamble(text)
        lines = self._lines(text, self.wrappers.split_reply(text, len(text) - len(spoken)))
        data, of = without_spaces(without_name(spoken)), self.fingerprinter.of
        opening = of(data[:_OPENING_BYTES]) if len(data) >= _OPENING_BYTES else 0
        return ReplyText(lines, of(data), opening, sum(line.size for line in lines))

    def _lines(self, text: str, spans: Iterator[tuple[int, int, Kind]]) -> tuple[Line, ...]:
        return tuple(line for span in spans if (line := self._line(text, *span)))

    def _line(self, text: str, start: int, end: int, kind: Kind) -> Line | None:
        line, of = text[start:end], self.fingerprinter.of
        if not (data := without_spaces(without_name(line))):
            return None
        if len(line) > _MOST_LINE_CHARACTERS:
            line = f"{line[: _MOST_LINE_CHARACTERS // 2]}\n{line[-_MOST_LINE_CHARACTERS // 2 :]}"
        plain = unstyled(line.partition(":")[0] if _NUMBERED_LABEL.fullmatch(line) else line)
        clauses, words_from, exact = list(clauses_in(plain)), label_end(plain), of(data)
        unlabelled = [letters for at, _, letters in clauses if at >= words_from]
        words = unlabelled or [letters for _, _, letters in clauses]
        long = dict.fromkeys(letters for _, _, letters in clauses if len(letters) >= LONG)
        short = dict.fromkeys(letters for letters in words if len(letters) < LONG)
        whole = b"".join(words)
        fingerprint = of(whole if unlabelled else whole + emoji_in(line) or data)
        return Line(start, end, kind, fingerprint, exact, len(whole), (*map(of, long),), (*map(of, short),))

    def _clauses(self, text: str) -> Clauses:
        of, plain = self.fingerprinter.of, _NEXT_SPEAKER.sub("|", _FOLD.sub(" ", unstyled(text)))
        each = []
        for start, end, letters in clauses_in(plain):
            starts = self._starts(plain[start:end]) if INNER <= len(letters) <= _LONGEST_SEARCHED else ()
            each.append(Clause(start, end, len(letters), (of(letters), *map(of, edges_of(letters))), starts))
        return Clauses(tuple(each), tuple({key for one in each for key in one.all_keys}))

    def _word_starts(self, clause: str) -> tuple[int, ...]:
        letters, words = words_in(clause)
        windows = (letters[at : at + INNER] for at, _, _ in words if at + INNER <= len(letters))
        return tuple(self.fingerprinter.of(b"from " + window) for window in windows)


def as_one_text(blocks: Sequence[str]) -> str:
    """A reply's blocks run on, but in a group chat each speaker's block starts a line of its own."""
    return "".join([f"\n\n{text}" if at and _NAMED.match(text) else text for at, text in enumerate(blocks)])
