"""A chat that an app has copied into one message, read back as the messages that it was made of."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice, pairwise
from typing import NamedTuple

from proofbar.history.attempt import Attempt
from proofbar.history.parse.letters import LONG
from proofbar.history.parse.texts import Reader
from proofbar.history.records import Records
from proofbar.wire.requests import MOST_MESSAGES, Item
from proofbar.wire.requests.model import Role

_LABEL = re.compile(
    r"^(?:\[[\d/: -]{4,20}\] ?)?"
    r"[\[*]{0,2}(?P<name>[^\W\d][^\n:：\[\]*，。,!?]{0,23})[\]*]{0,2}(?::\**(?: |$)|：)",
    re.MULTILINE,
)
_ROLE_NAMES: dict[str, Role] = {
    **dict.fromkeys(("user", "human", "用户"), "user"),
    **dict.fromkeys(("assistant", "ai", "model", "助手"), "assistant"),
}
_LINE = re.compile(r"^.+", re.MULTILINE)
_HEADING = re.compile(r"#{1,6} [^\n]{1,80}\s*")
_JSON_LINE = re.compile(r'[ \t]+"|[ \t\[]*\{|"\w+": |".*"(?:,\r?\n|\s*+\])')
"""Cutting such a line would break the JSON, so it is left to be masked."""
_CLOSING_TAG = re.compile(r"</\w{1,40}>")


class Entry(NamedTuple):
    role: Role
    start: int
    words_start: int
    """After its label."""
    end: int


@dataclass(frozen=True)
class Transcript:
    item: int
    part: int
    entries: list[Entry]
    """They cover the whole text. What is the app's own has the system role."""
    is_labelled: bool

    def items(self, items: Sequence[Item]) -> list[Item]:
        """The request's items, with the entries in the place of the text that they were read from."""
        host, text = items[self.item], items[self.item].texts[self.part]
        inner = [
            Item(host.at, each.role, [text[each.words_start : each.end].rstrip()]) for each in self.entries
        ]
        before, after = Item(host.at, "system", host.texts[: self.part]), host.texts[self.part + 1 :]
        return [*items[: self.item], before, *inner, Item(host.at, "system", after), *items[self.item + 1 :]]


def quoted_attempts(text: str, reader: Reader, records: Records, head: int = 0) -> list[Attempt]:
    """Those whose turns the text quotes. It takes both sides of one, since people repeat themselves.

    Several messages in a row will do too, unless they were said under the same `head`, the card of this chat.
    """
    clauses = reader.clauses(text).each
    keys = {clause.keys[0] for clause in clauses}
    long = {key: each for each in clauses if each.size >= LONG for key in each.all_keys}
    asked = {each.turn: each for each in records.under(records.by_message, keys.union(long))}
    asked_at_length = records.under(records.by_message, long)
    replied, long_askers = records.under(records.by_reply, long), {each.id for each in asked_at_length}

    def has_reply(attempt: Attempt) -> bool:
        """More than what it echoed of its message."""
        echoed = {*attempt.user_lines, *chain(*attempt.user_clauses)}
        found = (long[key] for key in (*attempt.reply_clauses, *attempt.reply_scraps) if key in long)
        has_a_line = attempt.id in long_askers and not keys.isdisjoint({*attempt.reply_lines} - echoed)
        return has_a_line or any(echoed.isdisjoint(each.keys) for each in found)

    touched = [*replied, *asked_at_length]
    turns = {each.turn for each in touched}
    both = [each for each in touched if each.turn in asked and has_reply(each)]
    in_a_row = [each for each in touched if records.turn_of(each.parent) in turns and each.head != head]
    return both + (in_a_row if sum(each.size >= LONG for each in clauses) > 1 else [])


def transcript_in(
    items: Sequence[Item],
    at: tuple[int, int],
    reader: Reader,
    records: Records,
    agent_names: Collection[str],
    *,
    is_over: bool,
) -> Transcript | None:
    """Its messages start with their speakers' names, or else the replies in it are known ones.

    With `is_over` it holds no new message, so what is unknown at its end is the app's prompt.
    """
    text = items[at[0]].texts[at[1]]
    labels = list(islice(_LABEL.finditer(text), MOST_MESSAGES))
    roles = _roles(text, labels, reader, records, agent_names)
    starts = [Entry(roles[name], x.start(), x.end(), 0) for x in labels if (name := _name(x)) in roles]
    is_labelled = len(set(roles.values())) > 1 or len(starts) > 1
    starts = starts if is_labelled else list(_unlabelled(text, reader, records))
    if len(starts) < 2:
        return None
    ends = [*(each.start for each in starts[1:]), len(text)]
    entries = [Entry("system", 0, 0, starts[0].start)]
    for entry, end in zip(starts, ends, strict=True):
        own_end = _own_end(text, entry._replace(end=end), reader, records, is_over=is_over)
        entries += [entry._replace(end=own_end), *[Entry("system", own_end, own_end, end)] * (own_end < end)]
    return Transcript(*at, entries, is_labelled)


def _name(label: re.Match[str]) -> str:
    return label["name"].strip().casefold()


def _roles(
    text: str, labels: list[re.Match[str]], reader: Reader, records: Records, agent_names: Collection[str]
) -> dict[str, Role]:
    """A name is the model's or the person's by the recorded lines that it stands before."""
    votes: Counter[tuple[str, Role]] = Counter()
    for label in labels:
        line_end = text.find("\n", label.end())
        for line in reader.reply(text[label.start() : line_end if line_end >= 0 else None]).lines:
            writers = records.under(records.by_message, (line.fingerprint, line.exact))
            votes[_name(label), "assistant"] += line.among(records.by_reply)
            # A chat's first message may hold the card's examples, which are of both speakers.
            votes[_name(label), "user"] += any(not each.is_mixed for each in writers)
    names = [_name(label) for label in labels]
    roles = {name: role for (name, role), count in reversed(votes.most_common()) if count}
    roles |= {name: "assistant" for name in names if name in agent_names}
    roles |= {name: _ROLE_NAMES[name] for name in names if name in _ROLE_NAMES}
    # Where only one side is known, the other is whoever takes turns with it.
    if len(known := set(roles.values())) == 1:
        pairs = (pair for pair in pairwise(names) if (pair[0] in roles) != (pair[1] in roles))
        others = Counter(name for pair in reversed(list(pairs)) for name in pair if name not in roles)
        roles |= {name: "assistant" if "user" in known else "user" for name, _ in others.most_common(1)}
    return roles


def _unlabelled(text: str, reader: Reader, records: Records) -> Iterator[Entry]:
    role: Role | None = None
    for found in islice(_LINE.finditer(text), MOST_MESSAGES):
        for line in () if _JSON_LINE.match(text, found.start()) else reader.reply(found[0]).lines:
            is_reply = line.among(records.by_reply) and not line.among(records.by_message)
            if role != (role := "assistant" if is_reply else "user"):
                yield Entry(role, found.start(), found.start(), 0)


def _own_end(text: str, entry: Entry, reader: Reader, records: Records, *, is_over: bool) -> int:
    """Where the app's own text takes over: a closing tag, a heading, or a note or prompt after a reply."""
    is_last = entry.end == len(text)
    for found in islice(_LINE.finditer(text, entry.start, entry.end), 1, None):
        lines = reader.reply(found[0]).lines
        if any(
            line.among(records.by_message if entry.role == "user" else records.by_reply) for line in lines
        ):
            continue
        if is_last and _CLOSING_TAG.match(found[0]) and "</details>" not in found[0]:
            return found.start()
        is_paragraph = text.endswith("\n\n", 0, found.start()) and not found[0].startswith(("<", "[TOOL"))
        if is_paragraph and _HEADING.fullmatch(text, found.start(), entry.end):
            return found.start()
        is_apps = reader.wrappers.opens_at(text, found.start()) or any(
            line.among(records.open_lines) for line in lines
        )
        if is_paragraph and ((is_last or is_apps) if entry.role == "assistant" else (is_last and is_over)):
            return found.start()
    return entry.end
