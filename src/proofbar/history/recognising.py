"""From a request's items to its turns: who owns each part, and what its end is."""

from dataclasses import dataclass, field, replace

from proofbar.history.clues import Clue
from proofbar.history.exchanges import Exchange, split
from proofbar.history.line_up import Match
from proofbar.history.matching import CERTAIN, Search, exact_matches, match
from proofbar.history.moving import learn_moving, note_strays
from proofbar.history.opening import Moment, Opening, carried_on, opened, opening_clues
from proofbar.history.owners import Owned, share_out
from proofbar.history.past import RECENT_EXCHANGES, Past
from proofbar.history.takes import Take, bounded

_MOST_REFILED = 8


@dataclass
class Chat:
    exchanges: list[Owned]
    opening: Opening
    filings: list[tuple[Take, list[int]]] = field(default_factory=list)
    """New clues to known takes, so that the next request finds them at once."""
    changed: list[Take] = field(default_factory=list)
    past: Past | None = None
    """Of its exchanges, only the first is among `exchanges`."""
    is_settled: bool = False
    """After any unknown start, each exchange is just as it was filed, and all of one turn."""

    @property
    def length(self) -> int:
        return len(self.exchanges) + (len(self.past.wholes) - 1 if self.past else 0)


def recognise(search: Search, moment: Moment, *, held: Take | None = None, before: int = 0) -> Chat | None:
    """`held` and `before` stand for the history that a provider holds. None: the request has no turn."""
    exchanges = split(search.cutter, search.memory.moving, before)
    if not exchanges:
        return None
    matches, chat = _match(search, exchanges)
    changed = [owned for owned, found in zip(chat, matches, strict=True) if found and not found.exact]
    changed += [chat[-1]] if matches[-1] is None else []
    if learn_moving(search, changed):
        exchanges = split(search.cutter, search.memory.moving, before)
        matches, chat = _match(search, exchanges)
    return _chat_of(search, moment, matches, chat, held=held, before=before)


def recognise_after(past: Past, search: Search, moment: Moment) -> Chat | None:
    """What `recognise` would give, from a request that was read without its past.

    None if that takes the whole request. The search's memory is then spoilt.
    """
    memory = search.memory
    exchanges = split(search.cutter, memory.moving, past.before, past.head_items, past.earlier)
    if len(exchanges) < RECENT_EXCHANGES or not (past.stranger is None or past.stranger in memory.strangers):
        return None
    _find_at_once(search, [past.head, *exchanges])
    recent = exact_matches(search, exchanges if exchanges[-1].answered else exchanges[:-1])
    if not (all(recent) and recent[0] and recent[0].take.parent == past.turns[-1]):
        return None
    head = next((take for take in search.takes([past.head.whole]) if take.id == past.head_take), None)
    matches = [Match(head, exact=True) if head else None, *recent, *[None] * (len(exchanges) - len(recent))]
    chat = _owned([past.head, *exchanges], matches)
    if matches[-1] is None and learn_moving(search, chat[-1:]):
        return None
    result = _chat_of(search, moment, matches, chat, past=past)
    return result if result.is_settled else None


def _chat_of(
    search: Search,
    moment: Moment,
    matches: list[Match | None],
    chat: list[Owned],
    *,
    held: Take | None = None,
    before: int = 0,
    past: Past | None = None,
) -> Chat:
    opening = carried_on(search, chat[-1], matches[-1])
    if opening is None:
        matches[-1], chat[-1].take = None, None
    present = {found.take.turn for found in matches if found}
    present.update(past.turns if past else ())
    result = Chat(chat, opening or Opening("new"), past=past)
    _settle(search, result, matches, present, len(chat) - (opening is None))
    parent = max(chat[-2].takes(), key=lambda take: take.turn, default=None) if len(chat) > 1 else held
    if opening:
        result.opening = replace(opening, parent=parent)
    else:
        present.update(take.turn for owned in chat[-3:-1] for take in owned.takes())
        result.opening = opened(
            search, chat[-1], parent, present, moment, depth=len(chat) - 1 + 2 * bool(before)
        )
    return result


def _match(search: Search, exchanges: list[Exchange]) -> tuple[list[Match | None], list[Owned]]:
    _find_at_once(search, exchanges)
    matches = match(search, exchanges)
    return matches, _owned(exchanges, matches)


def _find_at_once(search: Search, exchanges: list[Exchange]) -> None:
    """One query serves a chat that has only grown."""
    search.find([*(each.whole for each in exchanges), *opening_clues(search, Owned(exchanges[-1], None))])


def _owned(exchanges: list[Exchange], matches: list[Match | None]) -> list[Owned]:
    return [
        Owned(each, found.take if found else None) for each, found in zip(exchanges, matches, strict=True)
    ]


def _settle(search: Search, chat: Chat, matches: list[Match | None], present: set[int], count: int) -> None:
    strangers = next((at for at, found in enumerate(matches) if found), count)
    chat.is_settled = all(found and found.exact for found in matches[strangers:-1])
    for at in range(count):
        owned, found = chat.exchanges[at], matches[at]
        if 0 < at < strangers or (at and found and found.exact and _is_settled(search, owned, found.take)):
            continue
        later = chat.exchanges[at + 1].take if at + 1 < count else None
        share_out(search, owned, present, first=at == 0, next_take=later)
        added = note_strays(search, owned, first=at == 0)
        if at or owned.others or owned.whole_items or search.hides(owned.take):
            chat.is_settled = False
        if found and added:
            found.take.added = bounded((*found.take.added, *added))
            chat.changed.append(found.take)
            chat.filings.append((found.take, Clue.SAID.each(added)))
    if strangers and not chat.past:
        search.memory.strangers[chat.exchanges[strangers - 1].exchange.history] = None
    chat.filings += _refilings(search, chat, matches)


def _is_settled(search: Search, owned: Owned, take: Take) -> bool:
    """Only a hidden turn that has changed since it was recorded needs looking at line by line."""
    return take.window not in search.windows or owned.exchange.message == take.message


def _refilings(search: Search, chat: Chat, matches: list[Match | None]) -> list[tuple[Take, list[int]]]:
    """File a reshaped turn under its new shape, if the match is certain or has just been built upon."""
    filings = []
    for owned, found in zip(chat.exchanges[:-1], matches, strict=False):
        if found is None or found.exact or owned.others or owned.whole_items:
            continue
        whole = owned.exchange.whole
        filed = search.find([whole]).get(whole, ())
        # A shape that several turns share is weighed afresh each time in any case.
        is_news = all(take is not found.take for take in filed) and len({take.turn for take in filed}) < 2
        if is_news and (found.score >= CERTAIN or owned is chat.exchanges[-2]):
            filings.append((found.take, [whole, *Clue.HEARD.each(owned.exchange.replies[-1:])]))
    return filings[-_MOST_REFILED:]
