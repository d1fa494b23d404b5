"""Exchanges: a request's history, split wherever the human speaks after the model.

An exchange is usually one turn. It holds several when a reply between them failed or was deleted.
"""

from collections.abc import Collection, Container, Sequence

from msgspec import Struct

from proofbar.history.pieces import Cutter, Piece
from proofbar.history.prints import Printer, mix, spoken, squeezed, unlabelled
from proofbar.wire.requests import Item
from proofbar.wire.tags import FOLD_SIGN


class Exchange(Struct, gc=False):
    asked: list[int]
    """The items in the user role that open it."""
    answered: list[int]
    """All that follows: replies, tool results, and what the app adds between them."""
    replies: list[int]
    calls: list[int]
    message: int = 0
    """The print of all that was asked."""
    before: int = 0
    """The print of the last reply before it."""
    whole: int = 0
    earlier: int = 0
    """The print of all the exchanges before it."""
    is_plain: bool = True
    """Its replies hold no signed reasoning and no aside."""

    @property
    def chain(self) -> int:
        """The print of the history up to its message."""
        return mix(self.earlier, self.message)

    @property
    def history(self) -> int:
        """The print of the history up to its end."""
        return self.earlier + self.whole


def whole_print(before: int, message: int, replies: Sequence[int], calls: Sequence[int]) -> int:
    return mix(before, 3 * message + sum(replies) + sum(calls))


def slot_after(exchange: Exchange, turn: int) -> int:
    """Takes that carry a turn on from the same replies are swipes of each other. No id is negative."""
    return -mix(turn, sum(exchange.replies))


def reply_print(printer: Printer, text: str) -> int:
    # Most replies start with neither a name nor an aside, and this runs on every one in a request.
    if text[:1] in "<>\n " or ": " in text[:26]:
        text = unlabelled(spoken(text))
    data = squeezed(text)
    return printer.of(data) if data else 0


def is_apps(piece: Piece, moving: Container[int]) -> bool:
    return piece.kind == "instruction" or piece.print in moving


def split(
    cutter: Cutter, moving: Collection[int], before: int, start: int = 0, chain: int = 0
) -> list[Exchange]:
    """From the item at `start`. `before` and `chain` are the prints that lead up to it."""
    exchanges = _group(cutter, moving, start)
    # An instruction that trails the chat opens no turn.
    trailing = []
    while len(exchanges) > 1 and _only_apps(cutter.pieces(*exchanges[-1].asked), moving):
        trailing.append(exchanges.pop())
    for exchange in reversed(trailing):
        exchanges[-1].answered += exchange.asked + exchange.answered
    for exchange in exchanges:
        _take_prints(exchange, cutter.items, cutter.printer)
        exchange.before = before
        exchange.whole = whole_print(before, exchange.message, exchange.replies, exchange.calls)
        exchange.earlier, chain = chain, mix(chain, exchange.whole)
        before = (exchange.replies or exchange.calls or [exchange.message])[-1]
    return exchanges


def _group(cutter: Cutter, moving: Container[int], start: int) -> list[Exchange]:
    exchanges: list[Exchange] = []
    in_loop = False
    for index, item in enumerate(cutter.items[start:], start):
        if item.role == "system":
            continue
        is_human = item.role == "user" and not (in_loop and _joins_loop(cutter.pieces(index), moving))
        if not exchanges or (is_human and exchanges[-1].answered):
            exchanges.append(Exchange([], [], [], []))
        (exchanges[-1].asked if is_human else exchanges[-1].answered).append(index)
        in_loop = item.role == "tool" or (in_loop and item.role == "user" and not is_human)
    return exchanges


def _joins_loop(pieces: list[Piece], moving: Container[int]) -> bool:
    """Hosts follow a tool result with reminders and screenshots, in the user role."""
    return all(piece.kind != "words" or piece.print in moving for piece in pieces)


def _only_apps(pieces: list[Piece], moving: Container[int]) -> bool:
    return bool(pieces) and all(is_apps(piece, moving) for piece in pieces)


def _take_prints(exchange: Exchange, items: list[Item], printer: Printer) -> None:
    asked: list[bytes] = []
    for index in exchange.asked:
        asked += map(squeezed, items[index].texts)
        asked += items[index].files
    if asked:
        exchange.message = printer.of(b"".join(asked))
    for index in exchange.answered:
        item = items[index]
        if item.role == "assistant":
            text = "".join(item.texts)
            if reply := reply_print(printer, text):
                exchange.replies.append(reply)
            if item.calls:
                exchange.calls += map(printer.of_text, item.calls)
            if item.sealed or FOLD_SIGN in text:
                exchange.is_plain = False
