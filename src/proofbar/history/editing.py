"""The edits that make a request what the model may see: hidden turns out, markers and notes in."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from proofbar.history.changes import Changes
from proofbar.history.exchanges import is_apps
from proofbar.history.gaps import marker
from proofbar.history.matching import Search
from proofbar.history.note import Note
from proofbar.history.owners import Owned
from proofbar.history.past import Progress
from proofbar.history.pieces import Piece
from proofbar.history.prints import mix
from proofbar.history.retagging import retagged
from proofbar.history.takes import Gap, Take
from proofbar.history.transcripts import Entry
from proofbar.history.words import HistoryWords
from proofbar.wire.requests import Edit
from proofbar.wire.tags import FOLD_SIGN, restore_tags

_WITHOUT_ECHOES = 1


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
    """Another speaker in a group chat gets no notes or tags, and none of the agent's memories."""

    view: int = 0
    """The print of the markers and notes so far."""
    notes: dict[int, Note] = field(default_factory=dict)
    hidden_turns: set[int] = field(default_factory=set)
    hidden_items: set[int] = field(default_factory=set)
    added: list[str] = field(default_factory=list)
    marked: set[str] = field(default_factory=set)
    """The windows that have a marker in this request."""
    progress: Progress | None = None
    """At the last `mark`, unless a gap was open there."""
    _changes: Changes = field(init=False)
    _lost: dict[str, list[tuple[int, str]]] = field(default_factory=dict)
    _last_cut: Piece | None = None

    def __post_init__(self) -> None:
        self._changes = Changes(self.search.cutter.items)

    def hides(self, take: Take | None) -> bool:
        return take is not None and take.window in self.gaps and take.turn != self.open_turn

    def resume(self, progress: Progress) -> None:
        self.view, self.notes, self.added = progress.view, dict(progress.notes), list(progress.added)
        self.hidden_turns, self.marked = set(progress.hidden_turns), set(progress.marked)

    def mark(self) -> None:
        if not self._lost:
            hidden, marked = frozenset(self.hidden_turns), frozenset(self.marked)
            self.progress = Progress(self.view, dict(self.notes), hidden, tuple(self.added), marked)

    def walk(self, exchanges: Iterable[Owned]) -> None:
        for owned in exchanges:
            take = owned.take
            is_marked = take is not None and (take.note or take.window or take.marks)
            if is_marked or self._lost or owned.others or owned.whole_items or not owned.exchange.is_plain:
                self.ask(owned)
                self.answer(owned)

    def ask(self, owned: Owned) -> None:
        """Edit the human's side of an exchange."""
        takes = owned.takes()
        if not self._lost and not any(take.note or take.window in self.gaps for take in takes):
            return
        pieces = self.search.cutter.pieces(*owned.exchange.asked)
        ends = self._ends(owned, pieces)
        for at, piece in enumerate(pieces):
            owner = owned.owner(piece)
            if is_apps(piece, self.search.memory.moving) and at not in ends:
                continue
            if owner and self.hides(owner):
                if piece.print not in owned.standing and piece.kind != "instruction":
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
                    self._changes.of[index].unseal = True
            if item.role == "assistant" and item.texts and self.as_agent:
                self._restore_tags(index, owned)

    def close_gap(self) -> None:
        """With no human message after it, a marker takes the place of the last one that was cut."""
        if self._lost and self._last_cut:
            self._put(self._last_cut, self._markers(), before=True)

    def cut_echoes(self, echoes: Iterable[Piece]) -> None:
        for piece in echoes:
            self.view = _WITHOUT_ECHOES
            self._changes.cut(piece)

    def edit_transcript(self, entries: Sequence[Entry], edits: Mapping[int, Edit]) -> None:
        """`edits` are those that the entries would get as messages of their own."""
        for index, edit in edits.items():
            if edit.drop:
                self._changes.cut(entries[index].whole)
            elif edit.texts:
                self._changes.replace(entries[index].words, edit.texts[0])

    def edits(self) -> dict[int, Edit]:
        return self._changes.edits()

    def _ends(self, owned: Owned, pieces: Sequence[Piece]) -> dict[int, Take]:
        """Where each take's note goes: after its last text, or else after its last file."""
        last: dict[int, tuple[int, Take]] = {}
        for at, piece in enumerate(pieces):
            owner = owned.owner(piece)
            if owner and not is_apps(piece, self.search.memory.moving):
                earlier = last.get(owner.id)
                if piece.kind != "file" or not earlier or pieces[earlier[0]].kind == "file":
                    last[owner.id] = (at, owner)
        # After a compaction inside a tool loop, the summary is all that is left of the message.
        if owned.take and owned.exchange.calls and pieces and pieces[-1].kind == "instruction":
            last.setdefault(owned.take.id, (len(pieces) - 1, owned.take))
        return dict(last.values())

    def _replay(self, note: Note, piece: Piece) -> None:
        if self.as_agent and note.take not in self.notes:
            self.notes[note.take] = note
            if text := note.text:
                self._put(piece, text, before=False)

    def _put(self, piece: Piece, text: str, *, before: bool) -> None:
        self.view = mix(self.view, self.search.cutter.printer.of(text.encode(errors="surrogatepass")))
        self.added.append(text)
        self._changes.insert(piece, text, before=before)

    def _cut(self, piece: Piece, owner: Take) -> None:
        self._changes.cut(piece)
        lost = self._lose(piece.item, owner)
        if piece.kind == "words" and self.gaps[owner.window].has_fragments:
            lost.append((piece.print, self.search.cutter.text(piece)))

    def _lose(self, index: int, owner: Take) -> list[tuple[int, str]]:
        self.hidden_turns.add(owner.turn)
        self.hidden_items.add(index)
        return self._lost.setdefault(owner.window, [])

    def _drop_blanks(self, indexes: Sequence[int]) -> None:
        for index in indexes:
            if not self.search.cutter.pieces(index):
                self._changes.of[index].drop = True

    def _markers(self) -> str:
        own = (marker(self.gaps[window], lines, self.words) for window, lines in self._lost.items())
        text = "\n".join(own) if self.as_agent else self.words.gap_for_others
        self.marked.update(self._lost)
        self._lost, self._last_cut = {}, None
        return text

    def _cut_answers(self, owned: Owned) -> None:
        items = self.search.cutter.items
        for index, owner in _answer_owners(owned, self.search).items():
            lost_to = owner if self.hides(owner) else None
            by_lines = owned.others or items[index].role == "user"
            stays = False
            if by_lines or (lost_to and self.gaps[lost_to.window].has_fragments):
                stays = self._cut_lines(index, owned, owner)
            if lost_to:
                self._lose(index, lost_to)
                edit = self._changes.of[index]
                edit.drop, edit.unseal = not stays or bool(items[index].calls), True
            if items[index].role == "assistant" and (stays or not lost_to):
                self.close_gap()

    def _cut_lines(self, index: int, owned: Owned, owner: Take | None) -> bool:
        """Returns whether any of the item's lines stay."""
        stays, is_users = False, self.search.cutter.items[index].role == "user"
        for piece in self.search.cutter.pieces(index):
            take = owned.others.get((index, piece.print), owner)
            if take and self.hides(take) and not (is_users and is_apps(piece, self.search.memory.moving)):
                self._cut(piece, take)
            else:
                stays = True
        return stays

    def _under_another_view(self, take: Take | None) -> bool:
        if take and self.in_loop and take.turn == self.open_turn:
            # Providers insist on the reasoning of the loop in progress, and only an erasure spoils it.
            return take.view != self.view and any(note.erased for note in self.notes.values())
        return (take.view if take else 0) != self.view

    def _restore_tags(self, index: int, owned: Owned) -> None:
        texts, take = self.search.cutter.items[index].texts, owned.whole_items.get(index, owned.take)
        if index in self.hidden_items:
            return
        if take and take.marks:
            restored = retagged(texts, take, owned.exchange, self.search.cutter.printer)
        elif any(FOLD_SIGN in text for text in texts):
            restored = restore_tags(texts)
        else:
            return
        if changed := {part: text for part, text in enumerate(restored) if text != texts[part]}:
            self._changes.of[index].texts |= changed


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
    return dict(sorted(owners.items()))
