"""What the end of a request is: a new turn, another try at one, or more of one."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from typing import Literal

from proofbar.history.clues import Clue
from proofbar.history.exchanges import is_apps, slot_after
from proofbar.history.line_up import Match
from proofbar.history.matching import Search
from proofbar.history.owners import Owned
from proofbar.history.pieces import Piece
from proofbar.history.prints import alike
from proofbar.history.takes import Take, bounded

FOREBEARS = 4
SWIPE_TIME = timedelta(hours=1)
"""How long a turn may be tried again when that is only a guess: at a chat's start, or far back in one."""

Kind = Literal["new", "regenerate", "edit", "continuation", "loop"]


@dataclass(frozen=True)
class Opening:
    kind: Kind
    earlier: Take | None = None
    """The take that is tried again or carried on."""
    parent: Take | None = None
    own: tuple[Piece, ...] = ()
    """The pieces that the open turn brought."""
    sketch: bytes = b""
    window: str = ""
    replaces: bool = False
    """The earlier take's reply is being discarded, and its choices with it."""
    slot: int = 0
    """A continuation's."""


@dataclass(frozen=True)
class Moment:
    now: datetime
    open_window: str


def carried_on(search: Search, owned: Owned, found: Match | None) -> Opening | None:
    """A tool loop, or a request that holds the turn's reply. An answer that is neither is a prefill."""
    if found is None:
        return None
    exchange, items = owned.exchange, search.cutter.items
    roles = [items[index].role for index in exchange.answered if items[index].role != "user"]
    prefilled = roles[-2:] == ["tool", "assistant"] and not set(exchange.replies[-1:]) & set(
        found.take.replies
    )
    if roles[-1:] == ["tool"] or prefilled:
        return Opening("loop", found.take, window=found.take.window)
    asked = {piece.print for piece in search.cutter.pieces(*exchange.asked)}
    if found.answers and (
        not asked or not asked.isdisjoint(found.take.said) or len(exchange.replies) > 1 or found.score > 7
    ):
        slot = slot_after(exchange, found.take.turn)
        return Opening("continuation", found.take, window=found.take.window, slot=slot)
    return None


def opening_clues(search: Search, owned: Owned) -> list[int]:
    lines = bounded(piece.print for piece in search.cutter.pieces(*owned.exchange.asked))
    return [Clue.AFTER.of(owned.exchange.before), *Clue.SAID.each((owned.exchange.message, *lines))]


def opened(
    search: Search, owned: Owned, parent: Take | None, present: Collection[int], moment: Moment, depth: int
) -> Opening:
    """`depth` counts the exchanges before it. Earlier turns merged into it are noted in `owned`."""
    cutter, memory = search.cutter, search.memory
    own = [piece for piece in cutter.pieces(*owned.exchange.asked) if not is_apps(piece, memory.moving)]
    takes = [take for take in search.takes(opening_clues(search, owned)) if take.turn not in present]
    merged = _merged_turns(search, owned, own, takes, parent, moment)
    if merged:
        parent, own = merged[-1], [piece for piece in own if (piece.item, piece.print) not in owned.others]
        takes = [take for take in takes if take.turn not in {each.turn for each in merged}]
    sketch = cutter.printer.sketch("".join(cutter.text(piece) for piece in own[:20] if piece.kind == "words"))
    lines = {piece.print for piece in own}
    distinctive = {piece.print for piece in own if piece.kind == "words"} - memory.strays.keys()

    def likeness(take: Take) -> int:
        said = {line for line in take.said if line not in memory.moving}
        if said == lines or take.message == owned.exchange.message:
            return 2
        return int(alike(take.sketch, sketch) or not distinctive.isdisjoint(said))

    placed = [take for take in takes if _in_its_place(search, take, owned, parent, same=likeness(take) == 2)]
    earlier = max(placed, key=lambda take: (likeness(take), take.chat == search.chat, take.id), default=None)
    fresh = Opening("new", None, parent, tuple(own), sketch, moment.open_window)
    if earlier is None:
        return fresh
    anchored = parent is not None or depth > 1 or earlier.chat == search.chat != 0
    again = _tried_again(search, fresh, earlier, likeness(earlier), moment, anchored=anchored)
    # Codex compacts in the middle of a tool loop: the message comes back, with a summary for its answers.
    summed_up = any(piece.kind == "instruction" for piece in cutter.pieces(*owned.exchange.asked[-1:]))
    if earlier.calls and summed_up and earlier.message != owned.exchange.message:
        return replace(again, replaces=False)
    return again


def _in_its_place(search: Search, take: Take, owned: Owned, parent: Take | None, *, same: bool) -> bool:
    if parent and take.parent == parent.turn:
        return True
    is_tip = take.turn in search.memory.tips
    if parent:
        # The turns just before it were deleted.
        return same and is_tip and parent.turn in take.forebears
    return take.before == owned.exchange.before and (not take.parent or is_tip)


def _tried_again(
    search: Search, fresh: Opening, earlier: Take, likeness: int, moment: Moment, *, anchored: bool
) -> Opening:
    """The same words are a regenerate, and like ones an edit. Where that is in doubt, a tie hides."""
    is_tip, is_recent = earlier.turn in search.memory.tips, moment.now - earlier.at < SWIPE_TIME
    same_chat = not (0 != earlier.chat != search.chat != 0)
    doubted = moment.open_window or (earlier.window if search.hides(earlier) else "")
    kind: Kind
    if likeness == 2 and (anchored or (is_tip and is_recent and same_chat)):
        kind, window = "regenerate", earlier.window
    elif anchored and likeness:
        kind, window = "edit", earlier.window
    elif anchored and is_tip and same_chat:
        kind, window = "edit", doubted
    elif not anchored and same_chat and (likeness == 2 or (likeness and is_tip)):
        return Opening("new", None, fresh.parent, fresh.own, fresh.sketch, doubted)
    else:
        return fresh
    replaces = same_chat and (is_tip or is_recent)
    return Opening(kind, earlier, fresh.parent, fresh.own, fresh.sketch, window, replaces)


def _merged_turns(
    search: Search, owned: Owned, own: list[Piece], takes: list[Take], parent: Take | None, moment: Moment
) -> list[Take]:
    """Turns whose reply failed or was deleted, so that their message now stands before the new one."""
    if len(own) < 2:
        return []
    last, moving = own[-1], search.memory.moving
    unclaimed: dict[int, list[Piece]] = {}
    for piece in own[:-1]:
        unclaimed.setdefault(piece.print, []).append(piece)
    near = {parent.turn} if parent else {0}
    merged = []
    for take in sorted(takes, key=lambda take: (take.parent not in near, not search.hides(take), -take.id)):
        said = [line for line in (*take.said, *take.added) if line not in moving]
        shared = [piece for line in said for piece in unclaimed.get(line, ())]
        if not shared or last.print in said:
            continue
        is_near = not near.isdisjoint(take.forebears or (0,))
        if all(piece.item < last.item for piece in shared):
            matters = search.hides(take) or bool(moment.open_window)
            belongs = is_near or matters or any(piece.distinctive for piece in shared)
        else:
            # In one message with the new words it may as well be an edit, which is all that matters
            # unless a sober turn would then show what was added in a blackout.
            is_whole = all(line in unclaimed for line in take.said if line not in moving)
            unanswered = not (take.replies or take.calls)
            belongs = is_near and is_whole and (unanswered or bool(moment.open_window and not take.window))
        is_card = search.hides(take) and all(piece.print in search.memory.strays for piece in shared)
        if belongs and not is_card:
            merged.append(take)
            near.add(take.turn)
            for piece in shared:
                owned.others[piece.item, piece.print] = take
                unclaimed.pop(piece.print, None)
    return sorted(merged, key=lambda take: take.id)


def new_take(opening: Opening, owned: Owned, take_id: int, now: datetime, *, chat: int, first: bool) -> Take:
    earlier, parent, exchange = opening.earlier, opening.parent, owned.exchange
    take = Take(take_id, take_id, take_id, now, window=opening.window, chat=chat)
    take.before, take.message, take.opened_chat = exchange.before, exchange.message, first
    take.alone = not (owned.others or owned.whole_items)
    if earlier and opening.kind == "continuation":
        # It carries on from the earlier take, so it stands for both from now on.
        take.turn, take.forebears, take.said, take.sketch = (
            earlier.turn,
            earlier.forebears,
            earlier.said,
            earlier.sketch,
        )
        take.replies, take.heard, take.openings = bounded(exchange.replies), earlier.heard, earlier.openings
        take.calls, take.marks = earlier.calls, earlier.marks
        take.added, take.opened_chat = earlier.added, earlier.opened_chat
        take.slot = opening.slot
        return take
    take.forebears = (parent.turn, *parent.forebears)[:FOREBEARS] if parent else ()
    take.said, take.sketch = bounded(piece.print for piece in opening.own), opening.sketch
    take.calls = bounded(exchange.calls)
    if earlier and earlier.window == opening.window:
        take.turn = earlier.turn
    if earlier and opening.replaces:
        take.slot = earlier.slot
    return take
