"""Keeps a note that the model repeats, or makes up, from the reader.

An echo starts with the marker and runs over the sentences of the request's notes. A made-up note has no such
sentences, and runs to the end of its paragraph. Without the marker, an echo is a line that starts with
two or more of the sentences about the body: one alone may be the model's own. Code is left alone.
"""

import re
from collections.abc import Sequence
from functools import cached_property

from proofbar.marker import MARKERS
from proofbar.wire.tags.code import CodeTracker
from proofbar.wire.tags.grammar import IN_REASONING

_LONGEST_MADE_UP = 600
_LONGEST_HELD = 20_000
_LONGEST_END = 40
_SENTENCE_BREAK = re.compile(r"(?<=[.!?])\s+|(?<=[。！？])|\n")
_MAY_START = re.compile(r"\[|^[^\s`~]", re.MULTILINE)
_OPENING = re.compile(r"[*_>(（\[ ]{0,4}")
_CLOSING = re.compile(r"[*_)）\]]*\s*")
_AFTER_MARKER = re.compile(r"[*_:：]*")
_ENDS_A_TAG = re.compile(r"[>\]▷]")
_SPACE = re.compile(r"\s*")
_PARAGRAPH_END = re.compile(r"\n\s*\n|<")


class EchoFilter:
    """Filters one block of text, ahead of the tags: a tag in an echoed note is no choice of the model's."""

    def __init__(self, notes: Sequence[str], silent: str, bodies: Sequence[str] = ()) -> None:
        self._held = self._last_shown = ""
        self._notes, self._bodies = notes, bodies
        self._code = CodeTracker()
        self._line_blank = self._line_empty = True
        self._spoke = False
        self._silent = silent
        self._stand_in = ""
        """What to show if the reply turns out to hold nothing else."""

    @property
    def pending(self) -> bool:
        return bool(self._held or (self._stand_in and not self._spoke))

    def feed(self, text: str) -> str:
        return self._scan(self._held + text, final=False)

    def end(self, text: str = "") -> str:
        shown = self._scan(self._held + text, final=True)
        return shown if self._spoke or not self._stand_in else self._pass(self._stand_in)

    def _scan(self, text: str, *, final: bool) -> str:
        shown, at = [], 0
        while found := _MAY_START.search(text, at):
            start = found.start()
            shown.append(self._pass(text[at:start]))
            end = self._echo_end(text, start, final=final or len(text) - start > _LONGEST_HELD)
            if end is None:
                self._held = text[start:]
                return "".join(shown)
            shown.append(self._pass(found[0]) if end == start else "")
            at = max(end, start + 1)
        self._held = ""
        return "".join((*shown, self._pass(text[at:])))

    def _echo_end(self, text: str, start: int, *, final: bool) -> int | None:
        """Where the echo that starts here ends: `start` for no echo, and None if it is too soon to tell."""
        if self._code.in_block() or self._code.span:
            return start
        marker = next((marker for marker in MARKERS if text.startswith(marker, start)), None)
        if marker is None:
            if not final and _may_become(text, start, MARKERS):
                return None
            return self._unmarked_end(text, start, final=final) if self._line_empty else start
        opening = _skip(_AFTER_MARKER, text, start + len(marker))
        if (ends := _run_of(self._sentences, text, opening, final=final)) is None:
            return None
        at = ends[-1] if ends else opening
        ahead = _skip(_SPACE, text, at)
        breaks = text.count("\n", at, ahead)
        if at == opening and breaks < 2:
            # A marker in the middle of a sentence is being talked about.
            return self._made_up_end(text, ahead, final=final) if breaks or self._line_blank else start
        self._stand_in = self._stand_in or self._silent
        return ahead

    def _unmarked_end(self, text: str, start: int, *, final: bool) -> int | None:
        opening = _skip(_OPENING, text, start)
        if (ends := _run_of(self._body_sentences, text, opening, final=final)) is None:
            return None
        if len(ends) < 2:
            return start
        end = _skip(_CLOSING, text, ends[-1])
        if end == len(text) and not final:
            return None
        if text[start:opening].strip("> ") and not text[ends[-1] : end].strip():
            # The bracket or the italics go on, around words of the model's own.
            return start
        self._stand_in = self._stand_in or self._silent
        return end

    def _made_up_end(self, text: str, start: int, *, final: bool) -> int | None:
        found = _PARAGRAPH_END.search(text, start, start + _LONGEST_MADE_UP)
        if not found and len(text) - start >= _LONGEST_MADE_UP:
            return start
        end = _skip(_SPACE, text, found.start()) if found else len(text)
        if end == len(text) and not final:
            return None
        # With nothing else in the reply, this was the reply, under a stray marker.
        self._stand_in = text[start:end].strip() or self._silent
        return end

    @cached_property
    def _sentences(self) -> list[str]:
        return _sentences_of(self._notes)

    @cached_property
    def _body_sentences(self) -> list[str]:
        return _sentences_of(self._bodies)

    def _pass(self, text: str) -> str:
        # The reply starts afresh where its reasoning ends, even if that left a code fence open.
        recent, known = self._last_shown + text, len(self._last_shown)
        self._last_shown = recent[-_LONGEST_END:]
        reply = text
        if _ENDS_A_TAG.search(text) and (end := IN_REASONING.last_end_in(recent)) > known:
            self._code, self._line_blank, reply = CodeTracker(), True, recent[end:]
        self._code.read(reply)
        _, newline, line = reply.rpartition("\n")
        self._line_blank = (self._line_blank or bool(newline)) and not line.strip(" \t*_>#")
        self._line_empty = text.endswith("\n") if text else self._line_empty
        self._spoke |= bool(text.strip())
        return text


def _sentences_of(notes: Sequence[str]) -> list[str]:
    """Longest first, so that none is cut short by another that it starts with."""
    found = {sentence.strip() for note in notes for sentence in _SENTENCE_BREAK.split(note)}
    return sorted(found - {"", *MARKERS}, key=len, reverse=True)


def _run_of(sentences: Sequence[str], text: str, at: int, *, final: bool) -> list[int] | None:
    """Where each of these sentences that follow in a row ends. None if it is too soon to tell."""
    ends: list[int] = []
    while True:
        at = _skip(_SPACE, text, at)
        if not final and _may_become(text, at, sentences):
            return None
        known = next((each for each in sentences if text.startswith(each, at)), None)
        if known is None:
            return ends
        ends.append(at := at + len(known))


def _skip(pattern: re.Pattern[str], text: str, at: int) -> int:
    found = pattern.match(text, at)
    return found.end() if found else at


def _may_become(text: str, at: int, wholes: Sequence[str]) -> bool:
    left = len(text) - at
    return not left or any(left < len(whole) and whole.startswith(text[at:]) for whole in wholes)
