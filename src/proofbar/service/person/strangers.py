"""Taking back what was read as the person's, and may have been someone else's.

The first speaker of a new group looks like the only one, and is read. What they said is deleted when a second
speaker shows that the chat is a group, or when the person marks other names as their own.
"""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from itertools import chain, islice

from proofbar.person.evidence import ECHO_WINDOW
from proofbar.person.parser import Speaker, shows_a_group, speaker_of, voices_in
from proofbar.person.parser.speakers import RECENT_VOICES, labelled_turns
from proofbar.person.reference import source_ref
from proofbar.service.person import forgetting, sensing
from proofbar.service.runtime.context import Context
from proofbar.store.tables import evidence, people


def withdraw_if_now_a_group(
    ctx: Context, person: str, messages: Iterable[tuple[str, str]], unanswered: int
) -> bool:
    """Whether anything was deleted.

    `messages` gives the name and text of a chat's user messages, newest first, of which the first
    `unanswered` have come since the last reply.
    """
    messages = iter(messages)
    chat = [next(messages)]
    if not any(voices_in(chat[0][1], chat[0][0])):
        return False
    chat += islice(messages, unanswered + RECENT_VOICES)
    voices = [voices_in(text, name) for name, text in chat]

    def turn_at(at: int) -> tuple[Speaker, str]:
        return speaker_of(chat[at][1], chat[at][0], chain.from_iterable(voices[at + 1 :]))

    def is_group_at(at: int) -> bool:
        return shows_a_group(chat[at][1], chat[at][0], chain.from_iterable(voices[at + 1 :]))

    if not is_group_at(0):
        return False
    # Some apps send the whole chat as one message.
    said = labelled_turns(chat[0][1])[:-1][-RECENT_VOICES:]
    if len(chat) > unanswered and not is_group_at(unanswered):
        turns = map(turn_at, range(unanswered, len(chat)))
        said += [(who.name, words) for who, words in turns if not who.id]
    key = sensing.source_key(ctx, person)
    return bool(said) and withdraw(ctx, person, [(name, source_ref(key, words)) for name, words in said])


def withdraw(ctx: Context, person: str, messages: Sequence[tuple[str, str]]) -> bool:
    """Delete what was read from these messages, each a speaker's name and a `source_ref`, unless marked."""
    ids: set[str] = set()
    with ctx.store.read() as tx:
        marked = people.get(tx, person).speakers
        marked_names = {sensing.hashed_name(ctx, person, each) for each in marked}
        for name, ref in messages:
            if (assumed := sensing.hashed_name(ctx, person, name) or None) in marked_names:
                continue
            times = {
                id_: item.observed_at
                for id_, item in evidence.of_words(tx, sensing.stored_ref(ctx, person, ref)).items()
                if item.assumed_name == assumed and not item.is_distress and id_ not in ids
            }
            # The same words may have been said before, in another chat.
            ids |= {id_ for id_, at in times.items() if max(times.values()) - at <= ECHO_WINDOW}
    if ids:
        with ctx.store.write() as tx:
            _delete(ctx, person, ids)
            people.save(tx, person, replace(people.get(tx, person), skipped_at=ctx.now()))
    return bool(ids)


def withdraw_unmarked(ctx: Context, person: str, marked: Collection[str]) -> None:
    """Older items stay: they no longer count, and a slip in typing a name must not cost months of history."""
    own = {None, *(sensing.hashed_name(ctx, person, each) for each in marked)}
    with ctx.store.read() as tx:
        recent = evidence.since(tx, person, ctx.now() - sensing.HORIZON)
    if marked and (ids := {id_ for id_, item in recent.items() if item.assumed_name not in own}):
        _delete(ctx, person, ids)


def _delete(ctx: Context, person: str, ids: Collection[str]) -> None:
    with ctx.store.write() as tx:
        forgetting.erase_all_notes(ctx, person)
        evidence.drop(tx, ids)
