"""Cuts and insertions, gathered line by line and turned into one edit for each item."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from proofbar.history.match.transcripts import Transcript
from proofbar.history.parse.exchanges import Span
from proofbar.wire.requests import Edit, Item

Splice = tuple[int, int, str]
"""A range of a text, and what takes its place."""


class Changes:
    def __init__(self, items: Sequence[Item]) -> None:
        self._items = items
        self._splices: defaultdict[tuple[int, int], list[Splice]] = defaultdict(list)
        self.of: defaultdict[int, Edit] = defaultdict(Edit)
        self.written: list[tuple[int, str]] = []
        """By item, all that Proofbar put in. Signed reasoning is bound to this."""

    def cut(self, span: Span) -> None:
        if span.line.kind == "file":
            self.of[span.item].dropped_files.add(span.part)
        else:
            self._splices[span.item, span.part].append((span.line.start, span.line.end, ""))

    def replace(self, item: int, part: int, splices: list[Splice]) -> None:
        self._splices[item, part] += splices
        self.written.append((item, repr(splices)))

    def insert(self, span: Span, text: str, *, before: bool) -> None:
        """Write into the block itself, so that a string and a list of one block still read alike."""
        self.written.append((span.item, text))
        if (line := span.line).kind == "file":
            self.of[span.item].added = f"{self.of[span.item].added}\n\n{text}".lstrip()
            return
        whole = self._items[span.item].texts[span.part]
        end = line.end if whole[line.end :].strip() else len(whole)
        splice = (line.start, line.start, f"{text}\n\n") if before else (end, end, f"\n\n{text}")
        self._splices[span.item, span.part].append(splice)

    def edits(self) -> dict[int, Edit]:
        """An item of which nothing is left is dropped."""
        for (index, part), splices in self._splices.items():
            self.of[index].texts[part] = spliced(self._items[index].texts[part], splices)
        for index, edit in self.of.items():
            item = self._items[index]
            if (edit.texts or edit.dropped_files) and not (edit.added or item.calls):
                left = [edit.texts.get(part, text) for part, text in enumerate(item.texts)]
                edit.drop |= not "".join(left).strip() and len(edit.dropped_files) == len(item.files)
        return self.of


def spliced(text: str, splices: list[Splice]) -> str:
    parts, done, after_cut, has_cuts = [], 0, False, False
    for start, end, inserted in [*sorted(splices, key=lambda splice: splice[:2]), (len(text), len(text), "")]:
        # The blank lines that stood around a cut would show how much is missing.
        parts += [text[done:start].lstrip() if after_cut else text[done:start], inserted]
        done, after_cut = max(done, end), end > start and not inserted
        has_cuts |= after_cut
    return "".join(parts).strip() if has_cuts else "".join(parts)


def outside(transcript: Transcript, items: Sequence[Item], edits: Mapping[int, Edit]) -> dict[int, Edit]:
    """The edits to a transcript's entries, as edits to the request's own `items`."""
    at, count = transcript.item, len(transcript.entries)
    text, splices = items[at].texts[transcript.part], []
    outer, host = {}, Edit()
    for index, edit in edits.items():
        if not at <= index <= at + count + 1:
            outer[index if index < at else index - count - 1] = edit
        elif index in (at, at + count + 1):
            host.texts |= {
                part + (index > at) * (transcript.part + 1): new for part, new in edit.texts.items()
            }
        elif (entry := transcript.entries[index - at - 1]) and edit.drop:
            splices.append((entry.start, entry.end, ""))
        elif edit.texts:
            words = text[entry.words_start : entry.end].rstrip()
            splices.append((entry.words_start, entry.words_start + len(words), edit.texts[0].rstrip()))
    if splices:
        host.texts[transcript.part] = spliced(text, splices)
    return outer | ({at: host} if host.texts else {})
