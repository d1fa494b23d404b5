"""The edits that make a request what the model may see: hidden turns out, markers and notes in."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from proofbar.history.exchanges import is_apps, reply_print
from proofbar.history.gaps import marker
from proofbar.history.matching import Search
from proofbar.history.owners import Owned
from proofbar.history.pieces import Piece
from proofbar.history.prints import mix
from proofbar.history.takes import Gap, Note, Take
from proofbar.history.words import HistoryWords
from proofbar.wire.requests import Edit
from proofbar.wire.tags import FOLD_SIGN, Marks, restore_tags


@dataclass
class Editor:
    """Walks a request's exchanges in order, once."""

    search: Search
    gaps: Mapping[str, Gap]
    words: HistoryWords
    open_turn: int
    """Always visible."""
    in_loop: bool = False
    as_agent: bool = True
    """Another speaker in a group chat gets neither notes nor tags."""

    view: int = 0
    """The print of the markers and notes so far."""
    notes: dict[int, Note] = field(default_factory=dict)
    hidden_turns: set[int] = field(default_factory=set)
    hidden_items: set[int] = field(default_factory=set)
    added: list[str] = field(default_factory=list)
    marked: set[str] = field(default_factory=set)
    """The windows that have a marker in this request."""
    _edits: dict[int, Edit] = field(default_factory=dict)
    _splices: dict[tuple[int, int], list[tuple[int, int, str]]] = field(default_factory=dict)
    _lost: dict[str, list[tuple[int, str]]] = field(default_factory=dict)
    _last_cut: Piece | None = None

    def hides(self, take: Take | None) -> bool:
        return take is not None and take.window in self.gaps and take.turn != self.open_turn

    def ask(self, owned: Owned) -> None:
        """Edit the human's side of an exchange."""
        takes = owned.takes()
        if not self._lost and not any(take.note or take.window in self.gaps for take in takes):
            return
        pieces = self.search.cutter.pieces(*owned.exchange.asked)
        ends = self._ends(owned, pieces)
        for at, piece in enumerate(pieces):
            owner = owned.owner(piece)
            if is_apps(piece, self.search.memory.moving):
                continue
            if owner and self.hides(owner):
                if piece.print not in owned.standing:
                    self._cut(piece, owner)
                    self._last_cut = piece
                continue
            if self._lost:
                self._put(piece, self._markers(), before=True)
            if (take := ends.get(at)) and take.note:
                self._replay(take.note, piece)
        if self.hides(owned.take):
            self._drop_blanks(owned.exchange.asked)

    def add_note(self, owned: Owned, note: Note) -> bool:
        """Put the open turn's note where later requests will replay it, if the message has a place."""
        pieces = self.search.cutter.pieces(*owned.exchange.asked)
        for at, take in self._ends(owned, pieces).items():
            if take is owned.take:
                self._replay(note, pieces[at])
        return note.take in self.notes

    def answer(self, owned: Owned) -> None:
        """Edit the model's side of an exchange."""
        items, take = self.search.cutter.items, owned.take
        if owned.others or owned.whole_items or self.hides(take):
            self._cut_answers(owned)
        elif self._lost and owned.exchange.answered:
            self.close_gap()
        unsealing = False
        for index in owned.exchange.answered:
            item = items[index]
            if item.role != "assistant":
                unsealing = False
            elif item.sealed or unsealing:
                owner = owned.whole_items.get(index, take)
                unsealing = self._under_another_view(owner)
                if unsealing:
                    self._edit(index).unseal = True
            if item.role == "assistant" and item.texts and self.as_agent:
                self._restore_tags(index, owned)

    def close_gap(self) -> None:
        """With no human message after it, a marker takes the place of the last one that was cut."""
        if self._lost and self._last_cut:
            self._put(self._last_cut, self._markers(), before=True)

    def edits(self) -> dict[int, Edit]:
        items = self.search.cutter.items
        for (index, part), splices in self._splices.items():
            self._edit(index).texts[part] = _spliced(items[index].texts[part], splices)
        for index, edit in self._edits.items():
            item = items[index]
            if (edit.texts or edit.dropped_files) and not (edit.added or item.calls):
                left = [edit.texts.get(part, text) for part, text in enumerate(item.texts)]
                edit.drop |= not "".join(left).strip() and len(edit.dropped_files) == len(item.files)
        return self._edits

    def _ends(self, owned: Owned, pieces: Sequence[Piece]) -> dict[int, Take]:
        """Where each take's note goes: after its last text, or else after its last file."""
        last: dict[int, tuple[int, Take]] = {}
        for at, piece in enumerate(pieces):
            owner = owned.owner(piece)
            if owner and not is_apps(piece, self.search.memory.moving):
                earlier = last.get(owner.id)
                if piece.kind != "file" or not earlier or pieces[earlier[0]].kind == "file":
                    last[owner.id] = (at, owner)
        return dict(last.values())

    def _replay(self, note: Note, piece: Piece) -> None:
        if self.as_agent and note.take not in self.notes:
            self.notes[note.take] = note
            if text := note.text:
                self._put(piece, text, before=False)

    def _put(self, piece: Piece, text: str, *, before: bool) -> None:
        """Write into the block itself, so that a string and a list of one block still read alike."""
        self.view = mix(self.view, self.search.cutter.printer.of(text.encode(errors="surrogatepass")))
        self.added.append(text)
        if piece.kind == "file":
            edit = self._edit(piece.item)
            edit.added = f"{edit.added}\n\n{text}".lstrip()
            return
        whole = self.search.cutter.items[piece.item].texts[piece.part]
        end = piece.end if whole[piece.end :].strip() else len(whole)
        splice = (piece.start, piece.start, f"{text}\n\n") if before else (end, end, f"\n\n{text}")
        self._splices.setdefault((piece.item, piece.part), []).append(splice)

    def _cut(self, piece: Piece, owner: Take) -> None:
        self.hidden_turns.add(owner.turn)
        self.hidden_items.add(piece.item)
        lost = self._lost.setdefault(owner.window, [])
        if piece.kind == "file":
            self._edit(piece.item).dropped_files.add(piece.part)
            return
        self._splices.setdefault((piece.item, piece.part), []).append((piece.start, piece.end, ""))
        if piece.kind == "words" and self.gaps[owner.window].has_fragments:
            lost.append((piece.print, self.search.cutter.text(piece)))

    def _drop_blanks(self, indexes: Sequence[int]) -> None:
        for index in indexes:
            if not self.search.cutter.pieces(index):
                self._edit(index).drop = True

    def _markers(self) -> str:
        text = "\n".join(marker(self.gaps[window], lines, self.words) for window, lines in self._lost.items())
        self.marked.update(self._lost)
        self._lost, self._last_cut = {}, None
        return text

    def _cut_answers(self, owned: Owned) -> None:
        cutter = self.search.cutter
        owners = _answer_owners(owned, self.search)
        for index in owned.exchange.answered:
            owner, item = owners[index], cutter.items[index]
            mixed = [(p, owned.others.get((index, p.print), owner)) for p in cutter.pieces(index)]
            if item.role == "user":
                mixed = [
                    (piece, take) for piece, take in mixed if not is_apps(piece, self.search.memory.moving)
                ]
            hidden = [(piece, take) for piece, take in mixed if take and self.hides(take)]
            if item.role == "assistant" and (len(hidden) < len(mixed) or not self.hides(owner)):
                self.close_gap()
            for piece, take in hidden:
                self._cut(piece, take)
            if owner and self.hides(owner):
                self.hidden_turns.add(owner.turn)
                self.hidden_items.add(index)
                self._lost.setdefault(owner.window, [])
                stays = len(hidden) < len(cutter.pieces(index)) and not item.calls
                self._edit(index).drop = not stays
                self._edit(index).unseal = True

    def _under_another_view(self, take: Take | None) -> bool:
        if take and self.in_loop and take.turn == self.open_turn:
            # Providers insist on the reasoning of the loop in progress, and only an erasure spoils it.
            return take.view != self.view and any(note.erased for note in self.notes.values())
        return (take.view if take else 0) != self.view

    def _restore_tags(self, index: int, owned: Owned) -> None:
        texts, take = self.search.cutter.items[index].texts, owned.whole_items.get(index, owned.take)
        marks = Marks()
        if take and take.marks:
            marks = _marks_of(take, reply_print(self.search.cutter.printer, texts), owned)
        elif not any(FOLD_SIGN in text for text in texts):
            return
        if not any((index, part) in self._splices for part in range(len(texts))):
            restored = restore_tags(texts, marks)
            if changed := {part: text for part, text in enumerate(restored) if text != texts[part]}:
                self._edit(index).texts |= changed

    def _edit(self, index: int) -> Edit:
        if index not in self._edits:
            self._edits[index] = Edit()
        return self._edits[index]


def _marks_of(take: Take, reply: int, owned: Owned) -> Marks:
    """An edited reply keeps its tags, since the body still follows it."""
    by_reply = dict(take.marks)
    if reply not in take.replies and [reply] == owned.exchange.replies[-1:]:
        reply = take.replies[-1]
    return by_reply.get(reply, Marks())


def _answer_owners(owned: Owned, search: Search) -> dict[int, Take | None]:
    """A result goes with its call, and reasoning with what it led to."""
    items = search.cutter.items
    owners: dict[int, Take | None] = {}
    following = owned.take
    for index in reversed(owned.exchange.answered):
        if items[index].role == "assistant":
            if items[index].texts or items[index].calls:
                following = owned.whole_items.get(index, owned.take)
            owners[index] = following
    preceding = owned.take
    for index in owned.exchange.answered:
        preceding = owners.setdefault(index, preceding)
    return owners


def _spliced(text: str, splices: list[tuple[int, int, str]]) -> str:
    parts, done, after_cut = [], 0, False
    for start, end, inserted in [*sorted(splices, key=lambda splice: splice[:2]), (len(text), len(text), "")]:
        # The blank lines that stood around a cut would show how much is missing.
        parts += [text[done:start].lstrip() if after_cut else text[done:start], inserted]
        done, after_cut = max(done, end), end > start
    result = "".join(parts)
    return result.strip() if any(end > start for start, end, _ in splices) else result
