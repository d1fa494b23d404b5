"""Cutting text into clauses and reducing each to its letters, which is all that survives an app's styling."""

import html
import re
import unicodedata
from collections.abc import Iterator

LONG = 12
"""From this many UTF-8 bytes of letters, a clause is seldom written twice by chance."""
INNER = 18
"""From this many, it is also found where a copy has joined other words to it."""
EDGE = 24
"""A longer clause is also known by this many of its first or last bytes, in case a copy cuts it short."""

_BREAKS = ',.;:!?()[]{}<>"|=\\\n\r\t—–…，。；：！？、（）【】「」『』《》“”'
_BREAK, _FILLER = "|", "\0"
_CLAUSE = re.compile(f"[^{re.escape(_BREAKS)} '*_#•-][^{re.escape(_BREAKS)}]*")
_WORD = re.compile(r"\0*+[^\x00-\x7f]|(?:\0*+[!-~])+")
_NOT_LETTERS = re.compile(r"[\W_]+")
_STYLING = re.compile(
    r"(?=[\\&<\d凌早上中下晚-])(?:\\++(?:u(?P<code>[0-9a-fA-F]{4})|(?P<escaped>.?))"
    r"|(?P<entity>&#?\w{2,7};)"
    r"|(?P<inline></?(?:[bisu]|em|strong|span)>)"
    r"|</?[A-Za-z][\w-]{0,30} ?/?>"
    r"|(?:\b(?:凌晨|[早晚]上|[上中下]午) ?)?\d\d?[:：]\d\d(?::\d\d)?(?: ?[AaPp][Mm]\b)?"
    r"|\b(?:(?:凌晨|[早晚]上|[上中下]午) ?)?\d\d?[点时]\d\d?分\b"
    r"|\d{4}[-/年]\d\d?[-/月]\d\d?[日T]?"
    r"|(?<= )- )",
    re.DOTALL,
)
_LABELS = re.compile(
    r"[\s|]*+(?:(?:\[[^\]\n]{0,40}\][:：]?"
    r"|[(（](?:\d[^)）\n]{0,20}(?:ago|前)|just now|刚刚)[)）]"
    r"|[^\s:：][^\n:：，。,!?]{0,31}(?::\**\s|：)"
    r"|[^\W\d]\w{0,11}:(?=[^\W\d]{2}|[^\x00-\x7f]))\s*+){1,3}(?=\S)"
)


def unstyled(text: str) -> str:
    """The text with escapes read, and with tags and times blanked. Every character keeps its place."""
    return _STYLING.sub(_read_styling, text)


def _read_styling(found: re.Match[str]) -> str:
    size = len(found[0])
    if found["code"]:
        character = chr(int(found["code"], 16))
    elif found["entity"]:
        character = html.unescape(found[0])[0]
    elif found["escaped"]:
        character = _BREAK if found["escaped"] in "nrt" else found["escaped"]
    else:
        character = _FILLER if found["inline"] else _BREAK
    return _BREAK * size if character in _BREAKS else character.rjust(size, _FILLER)


def clauses_in(plain: str) -> Iterator[tuple[int, int, bytes]]:
    """The start, end and letters of each clause of an unstyled text. None splits an escape or a string."""
    for found in _CLAUSE.finditer(plain):
        if letters := letters_of(found[0]):
            yield found.start(), found.start() + len(found[0].rstrip(" '*_")), letters


def letters_of(plain: str) -> bytes:
    return _NOT_LETTERS.sub("", unicodedata.normalize("NFKC", plain)).casefold().encode()


def emoji_in(text: str) -> bytes:
    return "".join(each for each in text if unicodedata.category(each) == "So").encode()


def words_in(clause: str) -> tuple[bytes, list[tuple[int, int, int]]]:
    """Its letters, and for each word or Chinese character: its place in them, its start and its end."""
    letters, words = b"", []
    for found in _WORD.finditer(clause):
        if own := letters_of(found[0]):
            words.append((len(letters), *found.span()))
            letters += own
    return letters, words


def label_end(plain: str) -> int:
    """Where the words of a line start, after any speaker's name and stamp."""
    labels = _LABELS.match(plain)
    return labels.end() if labels else 0


def edges_of(letters: bytes) -> tuple[bytes, ...]:
    """Marked, so that an edge is never taken for a whole clause."""
    return (letters[:EDGE] + b"...", b"..." + letters[-EDGE:]) if len(letters) >= EDGE else ()
