"""Clues: the prints under which a take is filed, and by which it is found again."""

from collections.abc import Iterable, Sequence
from enum import IntEnum

from proofbar.history.exchanges import Exchange
from proofbar.history.pieces import Cutter
from proofbar.history.prints import mix, squeezed, unlabelled
from proofbar.history.takes import Take

OPENING_BYTES = (12, 36)

_EDGE = 4


class Clue(IntEnum):
    """An exchange's whole print is a clue as it is. Any other is mixed with its kind."""

    SAID = 1
    HEARD = 2
    CALL = 3
    AFTER = 4
    CHAIN = 5
    HELD = 6

    def of(self, print_: int) -> int:
        return mix(print_, self)

    def each(self, prints: Iterable[int]) -> list[int]:
        return [mix(print_, self) for print_ in prints]


def edges(prints: Sequence[int]) -> Sequence[int]:
    return prints if len(prints) <= 2 * _EDGE else [*prints[:_EDGE], *prints[-_EDGE:]]


def openings(cutter: Cutter, index: int) -> list[int]:
    """The prints of how a reply begins, the shorter first."""
    lines = [piece for piece in cutter.pieces(index) if piece.kind == "words"][:8]
    start = b"".join(squeezed(unlabelled(cutter.text(piece)[:200])) for piece in lines)
    return [cutter.printer.of(start[:size]) for size in OPENING_BYTES if len(start) >= size]


def asking_clues(take: Take, exchange: Exchange) -> list[int]:
    """A hidden turn can be found by any of its lines, a sober one by those at its edges."""
    said = take.said if take.window else edges(take.said)
    return [*Clue.SAID.each((take.message, *said)), Clue.AFTER.of(take.before), Clue.CHAIN.of(exchange.chain)]


def answer_clues(
    take: Take, reply: int, lines: Sequence[int], starts: Sequence[int], calls: Sequence[int]
) -> list[int]:
    heard = [*lines, *starts] if take.window else [*lines[:1], *lines[-1:], *starts[-1:]]
    return [*Clue.HEARD.each(filter(None, (reply, *heard))), *Clue.CALL.each(calls)]
