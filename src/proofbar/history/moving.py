"""Telling an app's text from the human's by how it moves.

SillyTavern merges author's notes, world info and instructions into the latest messages, with no
marker. They give themselves away one request later: they have left that turn and joined a later one.
"""

from collections import ChainMap
from collections.abc import Sequence

from proofbar.history.exchanges import is_apps
from proofbar.history.matching import Search
from proofbar.history.owners import Owned
from proofbar.history.takes import bounded

_SHORTEST = 8
_WAITING_LINES = 32


def learn_moving(search: Search, changed: Sequence[Owned]) -> bool:
    """Whether any new line was seen to move, in the exchanges that are not as they were filed."""
    memory, known = search.memory, len(search.memory.moving)
    # A line that was added to a hidden turn may be an edit, so it must be caught in the act.
    shed = ChainMap({}, memory.shed)
    for owned in changed:
        asked = search.cutter.pieces(*owned.exchange.asked)
        here = {piece.print for piece in asked}
        said = set(owned.take.said) if owned.take else set()
        arrived = [piece for piece in asked if piece.print not in said and piece.print in shed]
        # With the line that it left beside it, it is the human's message, sent again.
        moved = [piece for piece in arrived if shed[piece.print] not in here]
        has_company = len(moved) < len(asked) or _follows_a_tool(search, owned)
        if has_company and sum(piece.end - piece.start for piece in moved) >= _SHORTEST:
            memory.moving |= {piece.print: None for piece in moved}
        if owned.take and (
            stayed := [line for line in owned.take.said if line in here and line not in memory.moving]
        ):
            memory.shed |= {line: stayed[-1] for line in owned.take.said if line not in here}
            shed.update({line: stayed[-1] for line in owned.take.added if line not in here})
    return len(memory.moving) > known


def _follows_a_tool(search: Search, owned: Owned) -> bool:
    start = next(iter(owned.exchange.asked), 0)
    earlier = search.cutter.items[max(0, start - 4) : start]
    return [item.role for item in earlier if item.role != "system"][-1:] == ["tool"]


def note_strays(search: Search, owned: Owned, *, first: bool) -> tuple[int, ...]:
    """Remember the visible lines that belong to no turn, and return those that hide with this one."""
    memory, take, cutter = search.memory, owned.take, search.cutter
    unknown = [piece.print for piece in owned.unknown if owned.owner(piece) is take]
    if search.hides(take):
        memory.strays |= dict.fromkeys(owned.standing)
        return bounded(unknown)
    if take:
        memory.strays |= dict.fromkeys(unknown)
    if first:
        pieces = cutter.pieces(*owned.exchange.asked, *(() if take else owned.exchange.answered))
        lead = [p.print for p in pieces if not is_apps(p, memory.moving) and not search.hides(owned.owner(p))]
        memory.strays |= dict.fromkeys(bounded(lead[:-1] if take else lead))
        if search.windows and cutter.items[0].role == "system":
            # An author's note waits at the end of the system message until the chat is deep enough for it.
            memory.strays |= dict.fromkeys(piece.print for piece in cutter.pieces(0)[-_WAITING_LINES:])
    return ()
