"""The chat, where an app copies it into text of its own: whole as a transcript, or a message as an echo."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice, pairwise
from typing import NamedTuple

from proofbar.history.pieces import Piece
from proofbar.history.words import Echo, Transcript
from proofbar.wire.requests import MOST_MESSAGES, Item

_ROLE_LABELS = re.compile(
    r"^\[?(?:(?P<human>user|human|用户)|(?P<model>assistant|助手))\]?(?:: |：)", re.IGNORECASE | re.MULTILINE
)
_OPENING_TAG = re.compile(r"<(\w{1,40})>\s*\Z")


class Entry(NamedTuple):
    """One message of a transcript, and where it stands in the request."""

    item: Item
    whole: Piece
    words: Piece


def echoes_in(items: Sequence[Item], echoes: Iterable[Echo]) -> Iterator[Piece]:
    for echo in echoes:
        for index, part, text in _holding(items, echo.opens):
            end = 0
            while (start := text.find(echo.opens, end)) >= 0 and (end := text.find(echo.closes, start)) >= 0:
                end += len(echo.closes)
                yield _span(index, part, start, end)


def entries_in(items: Sequence[Item], transcripts: Iterable[Transcript]) -> list[Entry]:
    """Those of the first transcript that is found: in a known layout, or else labelled by role."""
    for transcript in transcripts:
        for index, part, text in _holding(items, transcript.opens):
            start, end = text.find(transcript.opens) + len(transcript.opens), text.rfind(transcript.closes)
            if start <= end:
                return _entries(text, _span(index, part, start, end), _labels(transcript), transcript.calls)
    return [] if any(item.role == "assistant" for item in items) else _labelled_by_role(items)


def _labelled_by_role(items: Sequence[Item]) -> list[Entry]:
    """Such a transcript runs to the end of its text, unless a pair of tags encloses it."""
    for index, part, text in _holding(items, ""):
        if items[index].role == "user" and (first := _ROLE_LABELS.search(text)):
            tag = _OPENING_TAG.search(text, max(0, first.start() - 50), first.start())
            end = text.rfind(f"</{tag[1]}>", first.start()) if tag else -1
            within = _span(index, part, first.start(), len(text) if end < 0 else end)
            return _entries(text, within, _ROLE_LABELS, "")
    return []


def _holding(items: Sequence[Item], sign: str) -> Iterator[tuple[int, int, str]]:
    for index, item in enumerate(items):
        for part, text in enumerate(item.texts):
            if sign in text:
                yield index, part, text


def _labels(transcript: Transcript) -> re.Pattern[str]:
    result = r"(?P<call>\S{0,200}?)".join(map(re.escape, transcript.result.split("{id}", 1)))
    pattern = (
        f"^(?:(?P<human>{re.escape(transcript.human)})|(?P<model>{re.escape(transcript.model)})|{result})"
    )
    return re.compile(pattern, re.MULTILINE)


def _entries(text: str, within: Piece, pattern: re.Pattern[str], before_calls: str) -> list[Entry]:
    labels = islice(pattern.finditer(text, within.start, within.end), MOST_MESSAGES)
    entries: list[Entry] = []
    calls: list[str] = []
    for at, (label, following) in enumerate(pairwise([*labels, None])):
        assert label
        end = following.start() if following else within.end
        said = text[label.end() : end].rstrip()
        if label["human"]:
            item = Item(at, "user", [said])
        elif label["model"]:
            # A call's id is written only beside its result.
            said, calls = said.partition(before_calls)[0] if before_calls else said, []
            item = Item(at, "assistant", [said], calls=calls)
        else:
            calls.append(label.groupdict().get("call", ""))
            item = Item(at, "tool", calls=calls[-1:])
        whole = _span(within.item, within.part, label.start(), end)
        entries.append(
            Entry(item, whole, _span(whole.item, whole.part, label.end(), label.end() + len(said)))
        )
    return entries


def _span(index: int, part: int, start: int, end: int) -> Piece:
    return Piece(index, part, start, end, "attachment", 0, distinctive=False)
