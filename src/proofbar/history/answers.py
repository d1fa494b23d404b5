"""Adding a reply to its take, so that the turn is known when the reply comes back as history."""

from dataclasses import replace

from proofbar.history.clues import Clue, answer_clues, openings
from proofbar.history.exchanges import reply_print, whole_print
from proofbar.history.pieces import Cutter
from proofbar.history.prints import Printer
from proofbar.history.takes import MOST_PRINTS, Take, bounded
from proofbar.wire.replies import Reply
from proofbar.wire.requests import Item


def add_reply(take: Take, reply: Reply, printer: Printer, *, may_be_held: bool) -> list[int]:
    """Returns the new clues to the take."""
    cutter = Cutter([Item(0, "assistant", reply.texts)], printer, {})
    whole, starts = reply_print(printer, reply.text), openings(cutter, 0)
    lines = bounded(piece.print for piece in cutter.pieces(0))
    calls = [printer.of_text(call.id) for call in reply.tool_calls]
    if whole:
        take.replies = (*take.replies, whole)[-MOST_PRINTS:]
    take.heard, take.openings = bounded((*take.heard, *lines)), bounded((*take.openings, *starts))
    take.calls = (*take.calls, *calls)[-MOST_PRINTS:]
    if marks := replace(reply.marks, choice=reply.choice):
        take.marks = (*take.marks, (whole, marks))[-MOST_PRINTS:]
    clues = answer_clues(take, whole, lines, starts, calls)
    if take.alone:
        clues.append(whole_print(take.before, take.message, take.replies, take.calls))
    if may_be_held and reply.id:
        clues.append(Clue.HELD.of(printer.of_text(reply.id)))
    return clues
