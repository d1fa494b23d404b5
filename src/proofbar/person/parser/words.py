"""Cuts a message into clauses of words. Quotes, code and role-play actions are blanked first."""

import re
from bisect import bisect_right
from itertools import groupby
from typing import NamedTuple

from . import vocabulary as v
from .traditional import TO_SIMPLIFIED

# Stands for quoted text: a word that no rule knows.
QUOTED = "\ufffc"

# Most messages have none of the signs, and never pay for compiling the pattern.
_ASIDE_SIGNS = frozenset(":;=<*+([_^`\"'")
_ASIDE = (
    r"""(?P<face>[:;=]['-]?[()]+|</?3|\bt[_^]t\b|(?<=[^ -~])t[_^]t)"""
    r"""|(?P<sum>(?<![0-9a-z.])(?:[0-9.]+|[a-z])(?: ?[*+^] ?(?:[0-9.]+|[a-z])(?![0-9a-z]))+(?:=[0-9.]+)?)"""
    r"""|(?P<action>\*+[^*]*\*+|\([^)]*\)?|\[[^\]]*\]?|\b_[^_\n]+_\b)"""
    r"""|(?s:```.*?(?:```|\Z))|`[^`]*`?|"[^"]*"?|\B'\b.{0,200}?'\B|https?://\S+"""
)
# One spelling for each kind of mark keeps the pattern above in ASCII, which compiles several times faster.
_MARKS = {
    **dict.fromkeys(map(ord, "“”„「」『』《》«»"), '"'),
    **dict.fromkeys(map(ord, "‘’ʼ"), "'"),
    **dict.fromkeys(map(ord, "\u200b\u200c\u200d\ufe0f\ufeff"), ""),
    **str.maketrans({"【": "[", "】": "]", "。": ".", "、": ",", "…": ","}),
    **TO_SIMPLIFIED,
}
_NOT_PROSE_SIGNS = frozenset(">#$|/-{}=")
_NOT_PROSE = r"(?m)^[ \t]*(?:[>#$|]|//|--).*|^.*[{}].*|^(?=[\t -~]).*\w ?= ?\w.*"
_CLOCK = r"[0-9]{1,2}(?::[0-9]{2})? ?[ap]m\b"
_ATOM = re.compile(rf"[a-z]+|{_CLOCK}|[0-9]+(?:\.[0-9]+)?|\.\.+|(?<![ -~]) +(?![ -~])| - |(?<= )-[0-9]|[^ ]")
# Singing, and rolled eyes.
_NOT_MEANT = "🎶🎵🎤♪♫🙄"
_LAUGHING = frozenset("😂🤣💀")
_ENDS = {".": ".", "!": ".", "\n": "\n", ";": ".", "?": "?", ":": ":"}
_SHORT_FORMS = {"&": "and", "w": "with"}
_JOINING = frozenset("/%_@\\" + QUOTED)
_EMPHASISED = v.DEGREE | v.NOT
_BEFORE_STATE = v.DEGREE | v.ADVERB
_RECASTING = v.FRAME | v.RETRACT | v.DENYING

_KNOWN_ATOMS = frozenset("-".join(filter(str.isascii, v.WORDS)).split("-")).difference(v.SPELLINGS)
_SORTED_WORDS = [*sorted(v.WORDS), ""]


class Clause(NamedTuple):
    """`end` is one of `,` `.` `?` `:` or a newline."""

    words: list[str]
    end: str


def atoms_of(text: str) -> list[str]:
    """English words, numbers and single characters. `text` is already in NFKC form and lower case."""
    if any(sign in text for sign in _NOT_MEANT):
        return []
    text = text.translate(_MARKS)
    if not _ASIDE_SIGNS.isdisjoint(text):
        text = re.sub(_ASIDE, _blank, text)
    if not _NOT_PROSE_SIGNS.isdisjoint(text):
        text = re.sub(_NOT_PROSE, QUOTED, text)
    if not _LAUGHING.isdisjoint(text):
        text += "\nlol"
    atoms = _ATOM.findall(text.replace("i'll", "i will").replace("'", "") + "\n")
    respelt = {atom: _respelt(atom) for atom in set(atoms) - _KNOWN_ATOMS if len(atom) > 2} | _SHORT_FORMS
    return list(map(respelt.get, atoms, atoms))


def clauses_of(message: list[str]) -> list[Clause]:
    """Joins the atoms of a message into the longest known words."""
    clauses: list[Clause] = []
    atoms: list[str] = []
    for atom in message:
        if atom[0].isalnum() or atom in _JOINING:
            atoms.append(atom)
        elif atom == "-" and atoms and atoms[-1].isascii():
            continue
        elif atoms:
            words = _longest_words(atoms)
            # "Really, really tired" is one clause.
            if (
                clauses
                and clauses[-1].end == ","
                and clauses[-1].words[-1] == words[0]
                and words[0] in v.DEGREE
            ):
                clauses[-1].words.extend(words)
                words = clauses.pop().words
            clauses.append(Clause(words, _ENDS.get(atom, ",")))
            atoms = []
        elif clauses and atom in _ENDS and clauses[-1].end in (",.\n" if atom == "?" else ","):
            clauses[-1] = Clause(clauses[-1].words, _ENDS[atom])
    return clauses


def _blank(aside: re.Match[str]) -> str:
    if aside["action"] and aside[0].strip("*_") in _EMPHASISED:
        return aside[0].strip("*_")
    if aside["action"] and not aside[0].startswith("*"):
        # "(in character)" says what the words around it are.
        frames = _RECASTING.intersection(_longest_words(_ATOM.findall(aside[0])))
        return f" {min(frames, default='')},"
    return "," if aside.lastgroup else QUOTED


def _squeezed(word: str) -> str:
    return "".join(letter for letter, _ in groupby(word))


def _shuffled(word: str) -> str:
    return word[:2] + "".join(sorted(word[2:]))


_KEY_WORDS = [
    word for word in (*v.STATES, *v.MEASURES, *v.AILMENTS, *v.EFFORTS) if word.isascii() and "-" not in word
]
_BY_LETTERS = {_shuffled(word): word for word in _KEY_WORDS if len(word) > 4}
_TAKES_IS = v.BODY.union(v.AILMENTS, v.MEASURES)
_DOUBLED = re.compile(r"(.)\1+")


def _respelt(atom: str) -> str:
    """Undoes stretching ("sooo"), swapped letters ("focsu") and a short "is" ("tummys rumbling").

    Every time of day becomes one word, and so does every adverb that no table knows.
    """
    if not atom.isalpha():
        return "oclock" if atom.endswith("m") else atom
    if atom in v.SPELLINGS:
        return v.SPELLINGS[atom]
    if atom[-1] == "s" and atom[:-1] in _TAKES_IS:
        return atom[:-1]
    for doubled in _DOUBLED.finditer(atom):
        if len(doubled[0]) > 2 or doubled.end() == len(atom):
            forms = (_squeezed(atom), _DOUBLED.sub(r"\1\1", atom), atom.rstrip(atom[-1]) + atom[-1])
            return next((form for form in forms if form in _KNOWN_ATOMS), atom)
    return _BY_LETTERS.get(_shuffled(atom), "fairly" if atom.endswith(v.ADVERB_ENDINGS) else atom)


def _longest_words(atoms: list[str]) -> list[str]:
    words = []
    start = 0
    while start < len(atoms):
        word, end = _word_at(atoms, start)
        # 好想哭 is 好 and 想哭, though 好想 is a word too.
        if word[:-1] in _BEFORE_STATE and word[-1] == atoms[end - 1] and word not in v.NEUTRAL:
            state, state_end = _word_at(atoms, end - 1)
            if state_end > end and state in v.STATES:
                word, end = word[:-1], end - 1
        words.append(word)
        start = end
    return words


def _word_at(atoms: list[str], start: int) -> tuple[str, int]:
    """The longest known word that starts here, and where it ends."""
    phrase = atoms[start]
    longest = phrase, start + 1
    for at in range(start + 1, len(atoms)):
        phrase += "-" if phrase.isascii() else ""
        if not _SORTED_WORDS[bisect_right(_SORTED_WORDS, phrase, hi=len(v.WORDS))].startswith(phrase):
            break
        phrase += atoms[at]
        if phrase in v.WORDS:
            longest = phrase, at + 1
    return longest
