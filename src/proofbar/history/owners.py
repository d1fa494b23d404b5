"""Whose each piece of an exchange is: its turn's, another turn's that was merged into it, or the app's."""

from collections.abc import Collection, Iterable, Sequence
from itertools import groupby

from msgspec import Struct, field

from proofbar.history.clues import Clue, edges, openings
from proofbar.history.exchanges import Exchange, is_apps, reply_print
from proofbar.history.matching import Search
from proofbar.history.pieces import Piece
from proofbar.history.prints import alike
from proofbar.history.takes import Take, bounded


class Owned(Struct):
    """An exchange with its owners. Whatever is not listed belongs to `take`."""

    exchange: Exchange
    take: Take | None
    others: dict[tuple[int, int], Take] = field(default_factory=dict)
    """By item and print."""
    whole_items: dict[int, Take] = field(default_factory=dict)
    standing: set[int] = field(default_factory=set)
    """Prints of the user-role pieces that stay when their turn goes."""
    unknown: list[Piece] = field(default_factory=list)

    def owner(self, piece: Piece) -> Take | None:
        return self.others.get((piece.item, piece.print)) or self.whole_items.get(piece.item, self.take)

    def takes(self) -> list[Take]:
        """Every take with a share in it, its own last."""
        if not self.others and not self.whole_items:
            return [self.take] if self.take else []
        merged = {take.id: take for take in (*self.others.values(), *self.whole_items.values())}
        return [*sorted(merged.values(), key=lambda take: take.id), *filter(None, [self.take])]


def share_out(
    search: Search, owned: Owned, present: Collection[int], *, first: bool, next_take: Take | None
) -> None:
    """`present` holds the turns that have an exchange of their own in this request."""
    take = owned.take
    asked = search.cutter.pieces(*owned.exchange.asked)
    own = {*take.said, *take.added} if take else set()
    extra = [piece for piece in asked if piece.print not in own and not is_apps(piece, search.memory.moving)]
    extra = _claim(search, owned, extra, asked, Clue.SAID, present)
    owned.standing = _standing(search, owned, asked, extra, first=first)
    owned.unknown = [piece for piece in extra if piece.print not in owned.standing]
    if search.windows and (lost := _lost_parent(search, take, present)):
        for item, pieces in _unknown_items(owned.unknown, asked):
            if not first or alike(lost.sketch, search.cutter.printer.sketch(search.cutter.text(pieces[0]))):
                owned.whole_items[item] = lost
    if take:
        _share_out_answers(search, owned, take, present, next_take)


def _claim(
    search: Search, owned: Owned, extra: list[Piece], among: list[Piece], kind: Clue, present: Collection[int]
) -> list[Piece]:
    """Give pieces to the absent turns that they came from, and return the rest."""
    if not extra:
        return extra
    here = {piece.print for piece in among}
    takes = [
        take for take in search.takes(kind.each(bounded(p.print for p in extra))) if take.turn not in present
    ]
    # A turn belongs here if it came just before this one, or came just after and its reply is here.
    replies = set(owned.exchange.replies)
    near = set(owned.take.forebears) if owned.take else set()
    near |= {take.turn for take in takes if take.parent in present and not replies.isdisjoint(take.replies)}
    unclaimed: dict[int, list[Piece]] = {}
    for piece in extra:
        unclaimed.setdefault(piece.print, []).append(piece)
    for take in sorted(
        takes, key=lambda take: (take.turn in near, search.hides(take), take.id), reverse=True
    ):
        lines = (*take.said, *take.added) if kind is Clue.SAID else take.heard
        lines = tuple(line for line in lines if line not in search.memory.moving)
        shared = [piece for line in lines for piece in unclaimed.get(line, ())]
        matters = owned.take is not None and (search.hides(take) or search.hides(owned.take))
        is_near = take.turn in near or (matters and here.issuperset(lines))
        if is_near or any(piece.distinctive and piece.print not in search.memory.strays for piece in shared):
            for piece in shared:
                owned.others[piece.item, piece.print] = take
                unclaimed.pop(piece.print, None)
    rest = [piece for piece in extra if piece.print in unclaimed]
    return _follow_their_message(search, owned, rest, among)


def _follow_their_message(search: Search, owned: Owned, rest: list[Piece], among: list[Piece]) -> list[Piece]:
    """A message that is another turn's goes whole with it, and unknown lines beside hidden ones hide."""
    unknown = {(piece.item, piece.print) for piece in rest}
    for item, pieces in groupby(among, key=lambda piece: piece.item):
        keys = [(item, piece.print) for piece in pieces if not is_apps(piece, search.memory.moving)]
        owners = [owned.others.get(key) for key in keys if key not in unknown]
        hidden = next((take for take in owners if search.hides(take)), None)
        if owners and (owner := hidden or owners[-1]) and all(owners):
            owned.whole_items[item] = owner
        elif hidden:
            owned.others |= {key: hidden for key in keys if key in unknown}
    return [piece for piece in rest if owned.owner(piece) is owned.take]


def _standing(
    search: Search, owned: Owned, asked: list[Piece], extra: list[Piece], *, first: bool
) -> set[int]:
    strays, take = search.memory.strays, owned.take
    said = set(take.said) if take else set()
    standing = {piece.print for piece in asked if piece.print in strays and piece.print not in said}
    if not first or take is None:
        return standing
    # The head of a chat is where apps put a character card, a summary and their context.
    standing |= {piece.print for piece in asked if piece.kind == "context"}
    words = [p for p in asked if p.kind == "words" and not is_apps(p, search.memory.moving)]
    own = [piece for piece in words if piece.print in said]
    if take.opened_chat and own:
        standing |= {p.print for p in own[:-1] if p.item < own[-1].item or p.print in strays} - {
            own[-1].print
        }
    if start := next(iter(own or words[-1:]), None):
        intact = {piece.print for piece in asked}.issuperset(said.difference(search.memory.moving))
        limit = (start.item, start.part if intact else 0)
        standing |= {
            piece.print for piece in extra if piece.kind == "words" and (piece.item, piece.part) < limit
        }
    return standing


def _lost_parent(search: Search, take: Take | None, present: Collection[int]) -> Take | None:
    """The hidden turn before `take`, when no exchange of the request has been matched to it."""
    if take is None or not take.gaps or not take.parent or take.parent in present:
        return None
    givers = search.takes([Clue.HEARD.of(take.before), Clue.CALL.of(take.before)])
    return next((each for each in givers if each.turn == take.parent and search.hides(each)), None)


def _unknown_items(unknown: Sequence[Piece], among: Iterable[Piece]) -> list[tuple[int, list[Piece]]]:
    """The items of which nothing is known, so long as something is known of another."""
    strange = {(piece.item, piece.print) for piece in unknown}
    known = {piece.item for piece in among if (piece.item, piece.print) not in strange}
    items = [(item, list(pieces)) for item, pieces in groupby(unknown, key=lambda piece: piece.item)]
    return [(item, pieces) for item, pieces in items if known and item not in known]


def _share_out_answers(
    search: Search, owned: Owned, take: Take, present: Collection[int], next_take: Take | None
) -> None:
    cutter = search.cutter
    replies = [index for index in owned.exchange.answered if cutter.items[index].role == "assistant"]
    calls, known = set(take.calls), {0, *take.replies}
    strange = {}
    for index in replies:
        item = cutter.items[index]
        made, reply = (
            [cutter.printer.of_text(call) for call in item.calls],
            reply_print(cutter.printer, "".join(item.texts)),
        )
        if calls.isdisjoint(made) and (made or reply not in known):
            strange[index] = Clue.CALL.each(edges(made)) or Clue.HEARD.each(
                [reply, *openings(cutter, index)[-1:]]
            )
    if not strange:
        return
    search.find([clue for clues in strange.values() for clue in clues])
    heard, starts = set(take.heard), set(take.openings)
    nearby = {*take.forebears, *(next_take.forebears if next_take else ())}
    for index, clues in strange.items():
        if heard.isdisjoint(p.print for p in cutter.pieces(index)) and starts.isdisjoint(
            openings(cutter, index)
        ):
            others = [other for other in search.takes(clues) if other.turn not in present]
            if others and (len(replies) > 1 or cutter.items[index].calls):
                owned.whole_items[index] = max(
                    others, key=lambda t: (t.turn in nearby, search.hides(t), t.id)
                )
    lines = cutter.pieces(*(index for index in replies if index not in owned.whole_items))
    extra = [piece for piece in lines if piece.item in strange and piece.print not in heard]
    rest = _claim(search, owned, extra, lines, Clue.HEARD, present)
    lost = _lost_parent(search, next_take, present) if search.windows else None
    if lost and lost.parent == take.turn:
        owned.whole_items |= {item: lost for item, _ in _unknown_items(rest, lines)}
