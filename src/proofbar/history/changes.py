"""Cuts and insertions, gathered piece by piece and turned into one edit for each item."""

from collections import defaultdict
from collections.abc import Sequence

from proofbar.history.pieces import Piece
from proofbar.wire.requests import Edit, Item

_Splice = tuple[int, int, str]


class Changes:
    def __init__(self, items: Sequence[Item]) -> None:
        self._items = items
        self._splices: defaultdict[tuple[int, int], list[_Splice]] = defaultdict(list)
        self.of: defaultdict[int, Edit] = defaultdict(Edit)

    def cut(self, piece: Piece) -> None:
        if piece.kind == "file":
            self.of[piece.item].dropped_files.add(piece.part)
        else:
            self._splices[piece.item, piece.part].append((piece.start, piece.end, ""))

    def replace(self, piece: Piece, text: str) -> None:
        self._splices[piece.item, piece.part].append((piece.start, piece.end, text))

    def insert(self, piece: Piece, text: str, *, before: bool) -> None:
        """Write into the block itself, so that a string and a list of one block still read alike."""
        if piece.kind == "file":
            self.of[piece.item].added = f"{self.of[piece.item].added}\n\n{text}".lstrip()
            return
        whole = self._items[piece.item].texts[piece.part]
        end = piece.end if whole[piece.end :].strip() else len(whole)
        splice = (piece.start, piece.start, f"{text}\n\n") if before else (end, end, f"\n\n{text}")
        self._splices[piece.item, piece.part].append(splice)

    def edits(self) -> dict[int, Edit]:
        """An item of which nothing is left is dropped."""
        for (index, part), splices in self._splices.items():
            self.of[index].texts[part] = _spliced(self._items[index].texts[part], splices)
        for index, edit in self.of.items():
            item = self._items[index]
            if (edit.texts or edit.dropped_files) and not (edit.added or item.calls):
                left = [edit.texts.get(part, text) for part, text in enumerate(item.texts)]
                edit.drop |= not "".join(left).strip() and len(edit.dropped_files) == len(item.files)
        return self.of


def _spliced(text: str, splices: list[_Splice]) -> str:
    parts, done, after_cut, has_cuts = [], 0, False, False
    for start, end, inserted in [*sorted(splices, key=lambda splice: splice[:2]), (len(text), len(text), "")]:
        # The blank lines that stood around a cut would show how much is missing.
        parts += [text[done:start].lstrip() if after_cut else text[done:start], inserted]
        done, after_cut = max(done, end), end > start and not inserted
        has_cuts |= after_cut
    return "".join(parts).strip() if has_cuts else "".join(parts)
