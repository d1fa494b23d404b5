"""Whose words a message holds, where an app or a bot names its speakers.

A speaker is named by the message's `name` field, by a bot's `User ID: 222, Nickname: 路人甲`, or by a label
such as `Lin: ` before the text. A label may also start a quote, so it counts only in a chat where most
messages have one. A label further down a message may head an item of a list, so it never proves a group.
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

# Voices that are no name: none is given, the app says "group", or a second voice may talk inside a message.
_UNNAMED, _GROUP, _INNER = "", "group", "inner"
_ACCOUNT = r"(?m)(?:^\[|<system_reminder>\s*)User ID: ?([^,\n]{1,100}), ?Nickname: ?([^\]<\n]{0,100})"
_IN_GROUP = r"(?m)(?:^|<system_reminder>)(?:Group name: |You are in a group chat|--- BEGIN CONTEXT)"
# `[Lin] ` or `[Lin/21:04:10]: `, but not a date; `Lin: ` or `林:`, but not a time, a link or a face.
_IN_BRACKETS = r"\[(?!\d+-)([^\[\]\n:/]{1,32})(?:/[\d:]+)?\](?::\s*| +)"
_BEFORE_COLON = r"([^\s:\[<*(][^\n:,.?!]{0,31}):(?![/()]|(?<=\d:)\d)\s*"
_LABEL = f"(?m)^(?:{_IN_BRACKETS}|{_BEFORE_COLON})"
# All that follows the label in `milk: 2`, `flour: 1 1/2 cups` and `鸡蛋:两个`.
_QUANTITY = (
    r"(?m)[$¥£€x]?(?:\d[\d.,:/ -]*(?:[a-z%]{1,8}|[^ -~\n]{1,2})?|[一两二三四五半][^ -~\n]|适量|少许) *\r?$"
)
_HEADINGS = v.HEADING.union(v.CAPTION, v.MEASURES, v.RATED)
_TALK = v.SELF.union(v.LISTENER, v.GREETING)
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
    """Who speaks last in a message, and their words. In doubt, the speaker is one of a group."""
    voices = list(islice(earlier, RECENT_VOICES))
    speaker, words = _named(text, name), text
    group = shows_a_group(text, name, voices)
    if speaker.name or _has_labels(text, voices):
        group = group or _INNER in voices or (not any(speaker) and len(labelled_turns(text)) > 1)
        speaker, words = _last_turn(text, name)
    return speaker._replace(group=group), words


def shows_a_group(text: str, name: str = "", earlier: Iterable[str] = ()) -> bool:
    """Whether there is proof enough of a second speaker to take back what the first one said."""
    speaker, voices = _named(text, name), list(islice(earlier, RECENT_VOICES))
    if speaker.group or _GROUP in voices:
        return True
    if not (speaker.name or _has_labels(text, voices)):
        return False
    if not (voices or any(speaker)):
        # Some apps send the whole chat as one message.
        return len(labelled_turns(text)) > 1
    return len({*voices, *voices_in(text, name)} - {_UNNAMED, _INNER}) > 1


def _has_labels(text: str, voices: list[str]) -> bool:
    if not voices:
        return all(_is_name(label) for label, _ in labelled_turns(text))
    return 2 * voices.count(_UNNAMED) < len(voices) - voices.count(_INNER)


def _last_turn(text: str, name: str) -> tuple[Speaker, str]:
    """The speaker and the words, supposing that the chat labels its speakers."""
    speaker = _named(text, name)
    for label, words in labelled_turns(text)[-1:]:
        # Where the app names the speaker in another way, a different label starts a quote.
        if label == speaker.name or not (speaker.name or speaker.id):
            return speaker._replace(name=label), words
    return speaker, text


def voices_in(text: str, name: str = "") -> list[str]:
    """A checksum of the name that opens a message, by which a later message can tell that it has another."""
    speaker = _named(text, name)
    if speaker.id or speaker.group:
        return [_GROUP]
    if turns := [(speaker.name, text)] if speaker.name else labelled_turns(text):
        talks = any(_talks(label, words) for label, words in turns[1:])
        return [f"{zlib.crc32(turns[0][0].encode()):x}", *[_INNER] * talks]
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
    labels = [(label, name) for label, name in found if not _heads_an_item(name, own, label.end())]
    if not labels or labels[0][0].start():
        return []
    if len(labels) > 1 and labels[0][0].end() == labels[1][0].start():
        # A name on a line of its own stands over all that follows.
        del labels[1:]
    ends = [*(label.start() for label, _ in labels[1:]), len(own)]
    blocks = [(name, own[label.end() : end]) for (label, name), end in zip(labels, ends, strict=True)]
    turns = groupby((block for block in blocks if block[1].strip()), key=lambda block: block[0])
    return [(name, "".join(words for _, words in turn)) for name, turn in turns]


def _heads_an_item(label: str, text: str, end: int) -> bool:
    """As in `PS: …`, `step 2: …`, `- milk: …` and `milk: 2`."""
    words = [word for word in _words_of(label) if not word.isdigit()]
    is_heading = label.startswith(("- ", "• ")) or not _HEADINGS.isdisjoint(words[-1:])
    return is_heading or bool(re.compile(_QUANTITY).match(text, end))


def _talks(label: str, words: str) -> bool:
    """As in `Lin: I'm hungry` and `Lin: hello`, but not `topping: jam`."""
    return _is_name(label) and not _TALK.isdisjoint(_words_of(words.partition("\n")[0]))


def _words_of(text: str) -> list[str]:
    return [word for clause in clauses_of(atoms_of(folded(text))) for word in clause.words]


def _is_name(label: str) -> bool:
    """Not "Mum", "she said" or "translate this"."""
    words = _words_of(label)
    return len(words) <= NAME_WORDS and _NO_NAME.isdisjoint(words)
