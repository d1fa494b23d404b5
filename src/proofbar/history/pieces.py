"""Pieces: the lines, files and wrappers of a message, which may each belong to a different turn."""

import re
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from typing import Literal

from msgspec import Struct

from proofbar.history.prints import DISTINCTIVE_BYTES, Printer, spoken, squeezed, unlabelled
from proofbar.history.words import Wrapper, WrapperKind
from proofbar.wire.requests import Item

EDGE_LINES = 100
"""A long text is cut into this many lines from each end. What lies between is one piece."""

_MOST_WRAPPERS = 200

PieceKind = Literal["words", "file"] | WrapperKind


class Piece(Struct, gc=False):
    item: int
    part: int
    """Which of the item's texts it lies in, or which of its files it is."""
    start: int
    end: int
    kind: PieceKind
    print: int
    distinctive: bool


class Cutter:
    """Cuts the items of one request into pieces, each item once and only when asked."""

    def __init__(
        self,
        items: list[Item],
        printer: Printer,
        wrappers: Mapping[str, Wrapper],
        speakers: Iterable[str] = (),
    ) -> None:
        self.items = items
        self.printer = printer
        self._opens, self._wrappers = _table(tuple(wrappers.values()))
        self._chat_ends = tuple(filter(None, (sign.partition("{name}")[0] for sign in speakers)))
        self._cut: dict[int, list[Piece]] = {}

    def pieces(self, *indexes: int) -> list[Piece]:
        for index in indexes:
            if index not in self._cut:
                self._cut[index] = list(self._pieces(index, self.items[index]))
        return [piece for index in indexes for piece in self._cut[index]]

    def text(self, piece: Piece) -> str:
        return (
            "" if piece.kind == "file" else self.items[piece.item].texts[piece.part][piece.start : piece.end]
        )

    def _pieces(self, index: int, item: Item) -> Iterator[Piece]:
        # Once the last message (a prefill aside) has named the next speaker, the rest is their own prompt.
        is_last, past_the_chat = index >= len(self.items) - 2, False
        for part, text in enumerate(item.texts):
            for start, end, found in self._spans(text) if item.role == "user" else _reply_spans(text):
                if is_last and found == "instruction" and text.startswith(self._chat_ends, start):
                    past_the_chat = True
                kind = "instruction" if past_the_chat else found
                if data := squeezed(unlabelled(text[start:end])):
                    yield Piece(
                        index, part, start, end, kind, self.printer.of(data), len(data) >= DISTINCTIVE_BYTES
                    )
        for part, sample in enumerate(item.files):
            yield Piece(index, part, 0, 0, "file", self.printer.of(sample), distinctive=True)

    def _spans(self, text: str) -> Iterator[tuple[int, int, PieceKind]]:
        done = searched = 0
        unclosed = set()
        for _ in range(_MOST_WRAPPERS):
            if not (found := self._opens.search(text, searched)):
                break
            wrapper, searched = self._wrappers[found[0]], found.end()
            if wrapper.closes in unclosed:
                continue
            closing = text.find(wrapper.closes, found.start() + 1) if wrapper.closes else len(text)
            if closing < 0:
                unclosed.add(wrapper.closes)
                continue
            yield from _lines(text, done, found.start())
            done = searched = closing + len(wrapper.closes)
            yield found.start(), done, wrapper.kind
        yield from _lines(text, done, len(text))


@lru_cache(maxsize=32)
def _table(wrappers: tuple[Wrapper, ...]) -> tuple[re.Pattern[str], dict[str, Wrapper]]:
    by_opening = {wrapper.opens: wrapper for wrapper in wrappers}
    longest_first = "|".join(map(re.escape, sorted(by_opening, key=len, reverse=True))) or "(?!)"
    return re.compile(f"^(?:{longest_first})", re.MULTILINE), by_opening


def _reply_spans(text: str) -> Iterator[tuple[int, int, PieceKind]]:
    start = len(text) - len(spoken(text))
    if start:
        yield 0, start, "attachment"
    yield from _lines(text, start, len(text))


def _lines(text: str, start: int, end: int) -> Iterator[tuple[int, int, PieceKind]]:
    *first, rest = text[start:end].split("\n", EDGE_LINES)
    for line in (*first, *rest.rsplit("\n", EDGE_LINES)):
        if line:
            yield start, start + len(line), "words"
        start += len(line) + 1
