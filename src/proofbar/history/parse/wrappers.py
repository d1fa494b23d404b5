"""Splitting a message into lines, and finding what an app has wrapped around the person's words."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Literal

from proofbar.history.words import Apps, Wrapper, WrapperKind

Kind = Literal["words", "quote", "block"] | WrapperKind
"""A `quote` is a quoted, listed or bracketed line. A `block` is a pair of tags that no pack describes."""

_EDGE_LINES = 100
"""A long text is split into this many lines from each end. What lies between counts as one."""
_MOST_WRAPPERS = 200
_ANY_TAG = r"<(?P<tag>[^\W\d][\w -]{0,40}?)(?: \w+=[^<>\n]{0,200})?>"
_BRACKETS = r"(?P<brackets>\[[^\]]{1,4000}\][ \t\r]*$)"
_QUOTE_SIGNS = (">", "- ", "• ")


class Wrappers:
    def __init__(self, wrappers: tuple[Wrapper, ...]) -> None:
        self._by_opening = {wrapper.opens: wrapper for wrapper in wrappers}
        known = "|".join(map(re.escape, sorted(self._by_opening, key=len, reverse=True))) or "(?!)"
        self._known = re.compile(known)
        self._opens = re.compile(f"^(?:{known}|{_ANY_TAG}|{_BRACKETS})", re.MULTILINE)

    def opens_at(self, text: str, at: int) -> bool:
        return self._opens.match(text, at) is not None

    def is_summary(self, text: str) -> bool:
        """Hosts put a summary under a heading of their own, and it runs to the end of its text."""
        wrapper = self._by_opening[found[0]] if (found := self._known.match(text)) else None
        return wrapper is not None and wrapper.kind == "instruction" and not wrapper.closes

    def split(self, text: str) -> Iterator[tuple[int, int, Kind]]:
        done = searched = 0
        unclosed = set()
        for _ in range(_MOST_WRAPPERS):
            if not (found := self._opens.search(text, searched)):
                break
            searched, (closes, kind) = found.end(), self._closing(found)
            if closes in unclosed:
                continue
            closing = text.find(closes, found.start() + 1) if closes else len(text)
            if closing < 0:
                unclosed.add(closes)
                continue
            yield from _lines(text, done, found.start())
            done = searched = closing + len(closes)
            yield found.start(), done, kind
        yield from _lines(text, done, len(text))

    def split_reply(self, text: str, preamble_end: int) -> Iterator[tuple[int, int, Kind]]:
        if preamble_end:
            yield 0, preamble_end, "attachment"
        yield from _lines(text, preamble_end, len(text))

    def _closing(self, found: re.Match[str]) -> tuple[str, Kind]:
        if found["tag"]:
            return f"</{found['tag']}>", "block"
        if found["brackets"]:
            return "]", "quote"
        wrapper = self._by_opening[found[0]]
        return wrapper.closes, wrapper.kind


def wrappers_of(apps: Apps) -> Wrappers:
    return _compiled(tuple(apps.wrappers.values()))


_compiled = lru_cache(maxsize=32)(Wrappers)


def _lines(text: str, start: int, end: int) -> Iterator[tuple[int, int, Kind]]:
    *first, rest = text[start:end].split("\n", _EDGE_LINES)
    for line in (*first, *rest.rsplit("\n", _EDGE_LINES)):
        if line:
            yield start, start + len(line), "quote" if line.startswith(_QUOTE_SIGNS) else "words"
        start += len(line) + 1
