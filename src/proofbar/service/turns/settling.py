"""Making a past of all but the end of a chat, for its next request to start from."""

from collections.abc import Mapping

from proofbar.history.editing import Editor
from proofbar.history.past import RECENT_EXCHANGES, Past, Terms
from proofbar.history.recognising import Chat
from proofbar.service.turns.reading import Reading
from proofbar.wire.requests import Edit, stretch_before

_FEWEST_EXCHANGES = 8
_ONE_IN = 3
"""A past costs more to make than a few exchanges cost to read, so only some requests make one."""


def past_of(
    reading: Reading, chat: Chat, terms: Terms, editor: Editor, edits: Mapping[int, Edit]
) -> Past | None:
    earlier, progress, items = chat.past, editor.progress, reading.request.items
    settled = chat.exchanges[bool(earlier) : -RECENT_EXCHANGES]
    if len(settled) < (1 if earlier else _FEWEST_EXCHANGES) or chat.exchanges[-1].exchange.chain % _ONE_IN:
        return None
    gaps = terms.gaps
    # Fragments are the chat's own words, and an echo changes the view of everything before it.
    if not (chat.is_settled and progress) or any(gap.has_fragments for gap in gaps) or reading.echoes(gaps):
        return None
    head, following = chat.exchanges[0], chat.exchanges[-RECENT_EXCHANGES].exchange
    head_items = earlier.head_items if earlier else chat.exchanges[1].exchange.asked[0]
    turns = (*(earlier.turns if earlier else ()), *(owned.take.turn for owned in settled if owned.take))
    insertions = progress.added[len(earlier.progress.added) if earlier else 0 :]
    # The end is edited as if it came right after the head, and only a reply is never joined to it or moved.
    if not turns or items[head_items - 1].role != "assistant":
        return None
    stretch = stretch_before(reading.request, edits, following.asked[0], insertions, items[head_items].at)
    if stretch is None:
        return None
    known, wholes = earlier.wholes if earlier else (), [owned.exchange.whole for owned in settled]
    strangers = [owned.exchange.history for owned in settled if not owned.take]
    return Past(
        terms=terms,
        stretch=stretch,
        progress=progress,
        head=head.exchange,
        head_take=head.take.id if head.take else 0,
        head_items=head_items,
        stranger=strangers[-1] if strangers else earlier.stranger if earlier else None,
        turns=turns,
        wholes=(*known, *wholes),
        checksum=reading.finder.checksum_as_read({*wholes}.difference(known))
        + (earlier.checksum if earlier else 0),
        before=following.before,
        earlier=following.earlier,
    )
