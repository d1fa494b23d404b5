"""Whose words a message holds, where an app or a bot names its speakers.

A speaker is named by the message's `name` field, by a bot's `User ID: 222, Nickname: 路人甲`, or by a label
such as `Lin: ` before the text. A label may also start a quote, so it counts only in a chat where most
messages have one.
"""

import re
import zlib
from collections.abc import Callable, Collection, Iterable
from itertools import groupby, islice
from typing import NamedTuple

from . import vocabulary as v
from .message import OWN_WORDS_LIMIT, folded, read
from .reading import Reading
from .words import atoms_of, clauses_of
from .wrappers import MESSAGE_LIMIT, own_words

# How many of a chat's earlier voices are looked at.
RECENT_VOICES = 50
# A label that holds more words than this, in a chat with no history, is the start of a sentence.
NAME_WORDS = 5

_UNNAMED, _GROUP = "", "group"
_ACCOUNT = r"(?m)(?:^\[|<system_reminder>\s*)User ID: ?([^,\n]{1,100}), ?Nickname: ?([^\]<\n]{0,100})"
_IN_GROUP = r"(?m)(?:^|<system_reminder>)(?:Group name: |You are in a group chat|--- BEGIN CONTEXT)"
# `[Lin] ` or `[Lin/21:04:10]: `, but not a date; `Lin: ` or `林:`, but not a time, a link or a face.
_IN_BRACKETS = r"\[(?!\d+-)([^\[\]\n:/]{1,32})(?:/[\d:]+)?\](?::\s*| +)"
_BEFORE_COLON = r"([^\s:\[<*(][^\n:,.?!]{0,31}):(?![/()]|(?<=\d:)\d)\s*"
_LABEL = f"(?m)^(?:{_IN_BRACKETS}|{_BEFORE_COLON})"
_HEADINGS = v.HEADING.union(v.MEASURES, v.RATED)
_NO_NAME = (v.OTHER - v.NAMED - {"user"}).union(v.SELF, v.MINE, v.SAY, v.FRAME, v.STATES, v.INTRODUCING)


class Speaker(NamedTuple):
    name: str = ""
    id: str = ""
    group: bool = False
    """Others speak in the same chat."""


class Finding(NamedTuple):
    speaker: Speaker
    words: str
    reading: Reading


def is_own(speaker: Speaker, marked: Collection[str]) -> bool:
    """`marked` holds the names and ids that the person has said are theirs.

    Anyone can write to a bot, so an id has to be marked even when it is the only one in the chat.
    """
    if speaker.name in marked or speaker.id in marked:
        return True
    return not (speaker.group or speaker.id or (speaker.name and marked))


def finding_in(
    text: str, name: str = "", earlier: Iterable[str] = (), has_good_state: Callable[[], bool] = lambda: True
) -> Finding | None:
    """What a message says, and who says it. `earlier` is the `voices_in` the messages before, newest first.

    It is read only when there is something to find. Of several speakers in one message only the last is
    read, since an app may be sending the lines before theirs again. A sign of distress alone is
    something to find only if the person `has_good_state` to withdraw.
    """
    readings = {words: read(words) for words in {text, _last_turn(text, name)[1]}}
    if not any(readings.values()):
        return None
    if not (any(each.says_how for each in readings.values()) or has_good_state()):
        return None
    speaker, words = speaker_of(text, name, earlier)
    return Finding(speaker, words, readings[words]) if readings[words] else None


def speaker_of(text: str, name: str = "", earlier: Iterable[str] = ()) -> tuple[Speaker, str]:
    """Who speaks last in a message, and their words."""
    speaker, words = _named(text, name), text
    voices = list(islice(earlier, RECENT_VOICES))
    names = [voice for voice in voices if voice != _UNNAMED]
    has_labels = (
        2 * len(names) > len(voices) if voices else all(_is_name(each) for each, _ in labelled_turns(text))
    )
    group = speaker.group or _GROUP in names
    if has_labels or speaker.name:
        speaker, words = _last_turn(text, name)
        group = group or len({*names, *voices_in(text, name)} - {_UNNAMED}) > 1
    return speaker._replace(group=group), words


def _last_turn(text: str, name: str) -> tuple[Speaker, str]:
    """The speaker and the words, supposing that the chat labels its speakers."""
    speaker = _named(text, name)
    for label, words in labelled_turns(text)[-1:]:
        # Where the app names the speaker in another way, a different label starts a quote.
        if label == speaker.name or not (speaker.name or speaker.id):
            return speaker._replace(name=label), words
    return speaker, text


def voices_in(text: str, name: str = "") -> list[str]:
    """A checksum for each speaker of a message, by which a later message can tell that it has another."""
    speaker = _named(text, name)
    if speaker.id or speaker.group:
        return [_GROUP]
    if names := [speaker.name] if speaker.name else dict(labelled_turns(text)):
        return [f"{zlib.crc32(each.encode()):x}" for each in names]
    return [_UNNAMED] if own_words(text) else []


def names_a_speaker(text: str) -> bool:
    """Whether this is an app's line that says who is speaking."""
    return any(_named(text, ""))


def folded_name(name: str) -> str:
    return " ".join(folded(name).split()).encode(errors="ignore").decode()


def _named(text: str, name: str) -> Speaker:
    """The speaker whom the app names outside the words."""
    text = text[:MESSAGE_LIMIT]
    accounts = set(re.findall(_ACCOUNT, text)) if "User ID:" in text else set()
    group = "<system_reminder>" in text and bool(re.search(_IN_GROUP, text))
    if len(accounts) > 1:
        # One of them may have been typed, and nothing says which.
        return Speaker(group=True)
    if accounts:
        id_, nickname = map(folded_name, accounts.pop())
        # A nickname of digits could pass for someone else's id.
        return Speaker("" if nickname.isdigit() else nickname, id_, group)
    name = folded_name(name)
    return Speaker("" if name == "user" else name, group=group)


def labelled_turns(text: str) -> list[tuple[str, str]]:
    """Each turn's label with the words under it, if the message starts with one."""
    if not any(sign in text for sign in ":：["):
        return []
    text = text.lstrip("\ufeff \r\n")
    # The words of a message leave out a leading `[…]`, which here may be the label.
    own = text if text.startswith("[") and re.match(_LABEL, text) else own_words(text)
    own = own.replace("：", ":")
    if len(own) > OWN_WORDS_LIMIT or not (":" in own[:40] or own.startswith("[")):
        return []
    found = [(label, folded_name(label[1] or label[2])) for label in re.finditer(_LABEL, own)]
    labels = [(label, name) for label, name in found if _HEADINGS.isdisjoint(_words_of(name)[-1:])]
    if not labels or labels[0][0].start():
        return []
    ends = [*(label.start() for label, _ in labels[1:]), len(own)]
    blocks = [(name, own[label.end() : end]) for (label, name), end in zip(labels, ends, strict=True)]
    turns = groupby((block for block in blocks if block[1].strip()), key=lambda block: block[0])
    return [(name, "".join(words for _, words in turn)) for name, turn in turns]


def _words_of(label: str) -> list[str]:
    return [word for clause in clauses_of(atoms_of(label)) for word in clause.words]


def _is_name(label: str) -> bool:
    """Not "Mum", "she said" or "translate this"."""
    words = _words_of(label)
    return len(words) <= NAME_WORDS and _NO_NAME.isdisjoint(words)
