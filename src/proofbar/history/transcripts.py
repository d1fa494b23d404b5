"""The chat, where an app copies it into text of its own: whole as a transcript, or a message as an echo."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice, pairwise
from typing import NamedTuple

from proofbar.history.pieces import Piece
from proofbar.history.words import Echo, Transcript
from proofbar.wire.requests import MOST_MESSAGES, Item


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
    """Those of the first transcript that is found."""
    for transcript in transcripts:
        for index, part, text in _holding(items, transcript.opens):
            start, end = text.find(transcript.opens) + len(transcript.opens), text.rfind(transcript.closes)
            if start <= end:
                return _entries(text, _span(index, part, start, end), transcript)
    return []


def _holding(items: Sequence[Item], sign: str) -> Iterator[tuple[int, int, str]]:
    texts = ((index, *each) for index, item in enumerate(items) for each in enumerate(item.texts))
    return (found for found in texts if sign in found[2])


def _entries(text: str, within: Piece, transcript: Transcript) -> list[Entry]:
    result = r"(?P<call>\S{0,200}?)".join(map(re.escape, transcript.result.split("{id}", 1)))
    pattern = (
        f"^(?:(?P<human>{re.escape(transcript.human)})|(?P<model>{re.escape(transcript.model)})|{result})"
    )
    labels = islice(re.compile(pattern, re.MULTILINE).finditer(text, within.start, within.end), MOST_MESSAGES)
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
            said, calls = said.partition(transcript.calls)[0], []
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
