"""How much old notes may cost. Past that they all go in one step, and one new note says what still stands."""

from collections.abc import Iterable

from proofbar.history.note import Note
from proofbar.notes.tokens import estimate_tokens
from proofbar.wire.requests import Request

OUTDATED_TOKENS = 300
OUTDATED_SHARE = 0.05
"""Of the request, where that is more."""


def is_over(notes: Iterable[Note], restated: Note | None, request: Request) -> bool:
    """What is outdated is all that the notes hold beyond the one that would replace them."""
    outdated = sum(estimate_tokens(note.text) for note in notes) - estimate_tokens(
        restated.text if restated else ""
    )
    if outdated <= OUTDATED_TOKENS:
        return False
    texts = [text for item in request.items for text in item.texts]
    return outdated > OUTDATED_SHARE * estimate_tokens("".join([request.instructions, *texts]))
