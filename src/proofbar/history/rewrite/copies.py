"""Where a request may carry copies of hidden text: its system prompt, the app's lines, and tools' results."""

import re
from collections.abc import Iterator
from itertools import groupby
from typing import Literal

from msgspec import Raw

from proofbar.history.attempt import Attempt
from proofbar.history.parse.letters import letters_of
from proofbar.history.rewrite.changes import Splice, spliced
from proofbar.history.rewrite.hiding import LostLine, Walk
from proofbar.history.rewrite.masking import MASK, Masker

Leftover = Literal["flattened", "tool_result"]
"""Why hidden text stayed in a request."""

_MOST_SEARCHED_RESULT = 1 << 20
_ALL = re.compile("(.+)", re.DOTALL)
_DESCRIPTION = re.compile(r'"description"\s*:\s*"((?:[^"\\]++|\\.)*+)')
"""Of a tool, only this is prose. A masked name or choice would break it."""


class Copies:
    """Masks every text that is no visible attempt's own."""

    def __init__(self, walk: Walk, current: Attempt | None) -> None:
        self._walk, self._chat = walk, walk.chat
        latest = self._chat.matcher.records.latest
        before = current.id if current else latest.id + 1 if latest else 0
        lines = zip(current.user_lines, current.user_clauses, strict=True) if current else ()
        answered = {key for line, keys in lines if current and line in current.quoting_lines for key in keys}
        self._masker = Masker(self._chat.matcher, before, set(self._chat.injected.removed_lines), answered)
        self.seen: list[tuple[int, ...]] = []
        self.fields: dict[str, Raw] = {}
        self.lost: list[LostLine] = []
        self.leftover: Leftover | None = None

    def mask(self) -> None:
        request, items = self._chat.request, self._chat.items
        if any(each.has_unsure_card for each in self._chat.hidden.values()):
            self.leftover = "flattened"
        for name, within in ((request.format.system_field, _ALL), ("tools", _DESCRIPTION)):
            if name in request.fields and (masked := self._json(request.fields[name], -1, within)):
                self.fields[name] = Raw(masked)
        first = next((index for match in self._chat.matches for index in match.exchange.answer), len(items))
        for index, item in enumerate(items):
            if item.role == "system" or (index < first and item.role == "assistant"):
                for part, text in enumerate(item.texts):
                    self._range(index, part, 0, len(text))
        for index, part, start, end in self._unowned_ranges():
            self._range(index, part, start, end)
        self._tool_results()

    def _unowned_ranges(self) -> Iterator[tuple[int, int, int, int]]:
        """Neighbouring lines are searched together, so that short ones can go with long ones."""
        spans = [span for span in self._walk.unowned if span.line.kind != "file"]
        for (index, part), lines in groupby(spans, key=lambda span: (span.item, span.part)):
            text, (first, *rest) = self._chat.items[index].texts[part], (span.line for span in lines)
            start, end = first.start, first.end
            for line in rest:
                if text[end : line.start].strip():
                    yield index, part, start, end
                    start = line.start
                end = line.end
            yield index, part, start, end

    def _range(self, index: int, part: int, start: int, end: int) -> None:
        if splices := self._splices(self._chat.items[index].texts[part][start:end], start):
            self._walk.changes.replace(index, part, splices)

    def _json(self, value: Raw, index: int, within: re.Pattern[str] = _ALL) -> bytes | None:
        text = bytes(value).decode(errors="surrogateescape")
        splices = [each for part in within.finditer(text) for each in self._splices(part[1], part.start(1))]
        if not splices:
            return None
        masked = spliced(text, splices).encode(errors="surrogateescape")
        self._walk.changes.written.append((index, repr(splices)))
        return masked

    def _splices(self, text: str, offset: int) -> list[Splice]:
        splices = []
        keys, answered = self._chat.matcher.reader.clauses(text).keys, self._masker.answered
        self.seen.append(tuple(key for key in keys if key not in answered) if answered else keys)
        for start, end, attempt, is_reply in self._masker.copies_in(text):
            if self._chat.is_unlabelled and attempt.is_mixed and not is_reply:
                self.leftover = "flattened"
                continue
            splices.append((offset + start, offset + end, MASK))
            self.lost.append(LostLine(attempt.id, attempt.blackout_id, is_reply, text[start:end]))
        return splices

    def _tool_results(self) -> None:
        """Only a memory tool's results are masked. A masked file would be corrupted."""
        request, changes = self._chat.request, self._walk.changes
        memory_tools = [letters_of(name) for name in self._chat.setting.apps.memory_tools.values()]
        names: dict[str, str] = {}
        for index, item in enumerate(self._chat.items):
            if not item.calls or index in self._walk.hidden_items:
                continue
            if item.role != "tool":
                names |= request.format.tool_names(request.messages[item.at])
                continue
            for call, result in request.format.tool_results(request.messages[item.at]):
                name = letters_of(names.get(call, ""))
                if any(tool in name for tool in memory_tools):
                    if masked := self._json(result, index):
                        changes.of[index].results.append((bytes(result), masked))
                elif len(result) < _MOST_SEARCHED_RESULT:
                    found = self._masker.copies_in(bytes(result).decode(errors="replace"))
                    self.leftover = "tool_result" if found else self.leftover
