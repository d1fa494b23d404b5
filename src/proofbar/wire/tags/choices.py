"""Reads a tag such as <proof_drink name="tea"/>, as forgivingly as models write it."""

import html
import re
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple, get_args

from proofbar.wire.tags.grammar import BRACKETS, plain
from proofbar.wire.tags.marks import Action

LONGEST_TAG = 300

_KEYS = "name|kind|mouths"
_NAME = r"proof\\?[_ -]?[a-z]++"
_KEY = r"[\s,]*+[a-z_]{1,16}+\s*+=\s*+"
_QUOTED = r"""\\?+(?:"[^"\n]*+"|'[^'\n]*+')"""
_START = re.compile(rf"<\s*+\\?(/?){_NAME}", re.IGNORECASE | re.ASCII)
_WHOLE = re.compile(rf"(?:{_KEY}(?:{_QUOTED}|\w++))*+[\s\\/]*+>", re.IGNORECASE)
_BROKEN = re.compile(r"""[^<>\n]*[=:"'/][^<>\n]*+>|\s++\w++\s*+>""")
# Where a quote is never closed, the value may run into the story, so only its first word goes.
_UNFINISHED = re.compile(rf"""(?:{_KEY}(?:{_QUOTED}|["']?\w{{0,12}}))++(?: ?/)?| ?/""", re.IGNORECASE)
_CONTENT = re.compile(rf"((?:[^<>]|</?(?:{_KEYS})>)*+)<\s*+\\?/{_NAME}[\s\\]*+>", re.IGNORECASE)
_PROSE = re.compile(r"[!?*。…]")
_A_NAME = re.compile(r"\s*+([^\s,<>]{1,20}+(?: [^\s,<>]{1,20}+){0,5}+(?<!\.))\s*")
_IN_JSON_STRING = re.compile(r'(?:[^"\\]|\\.)*+"')
_PAIR = re.compile(
    rf"""(?<!/)({_KEYS})\\?"?\s*[=:>](.*?)(?=[\s,"'][a-z_]+\s*=|[\s,"'](?:{_KEYS})\\?"?:|</\1>|$)""",
    re.IGNORECASE | re.DOTALL,
)
_AROUND_A_VALUE = "\\ \n,:=\"'(){}"
_COUNTS = {"one": 1, "two": 2, "three": 3, "一": 1, "两": 2, "二": 2, "三": 3, "all": None, "全部": None}
_COUNT = re.compile(f"[0-9]{{1,3}}(?![0-9])|{'|'.join(_COUNTS)}")
_JSON_ESCAPE = re.compile(r"\\u([0-9a-fA-F]{4})")


@dataclass(frozen=True, slots=True)
class Attributes:
    """The model's own words, which are never stored."""

    name: str = ""
    kind: str = ""
    mouths: int | None = None
    """0 when it is given and is no count."""
    may_be_prose: bool = False
    """The name stood between an opening and a closing tag, where models also write what they do."""


class Written(NamedTuple):
    length: int
    action: Action
    form: Literal["whole", "opening", "closing"]
    given: Attributes
    words: str = ""
    """The name between an opening and a closing tag."""
    is_in_sentence: bool = False
    """The sentence needs those words: "I sip the <proof_drink>beer</proof_drink> slowly"."""


def read_choice(text: str, *, final: bool, in_json: bool, after_word: bool) -> Written | bool:
    """The tag that opens `text`. Otherwise True if more must come, and False if it is prose after all."""
    written, final = text[:LONGEST_TAG], final or len(text) >= LONGEST_TAG
    if in_json and (string := _IN_JSON_STRING.match(written)):
        written, final = string[0][:-1], True
    text = _respelt(written)
    if not (start := _START.match(text)):
        return False
    rest = _WHOLE.match(text, start.end())
    if not rest and final:
        rest = _BROKEN.match(text, start.end()) or (None if in_json else _UNFINISHED.match(text, start.end()))
    if not rest:
        return not final
    action = next(each for each in get_args(Action) if start[0].lower().endswith(each))
    inside = rest[0].rstrip("\\/> \n")
    # With none of the known keys, as in <proof_drink "tea"/> or <proof_drink item="tea"/>, it is all name.
    given = _pairs_in(inside) or Attributes(re.sub(r"^\s*\w+\s*=", "", inside).strip(_AROUND_A_VALUE))
    ends_the_reply = final and not text[rest.end() :].strip()
    if start[1] or "/" in rest[0][len(inside) :] or not rest[0].endswith(">") or ends_the_reply:
        return Written(rest.end(), action, "closing" if start[1] else "whole", given)
    return _with_content(Written(rest.end(), action, "opening", given), text, written, final, after_word)


def _with_content(opening: Written, text: str, written: str, final: bool, after_word: bool) -> Written | bool:
    """Takes in a name or attributes that stand before a closing tag. Prose there is left to the reader."""
    given, content = opening.given, _CONTENT.match(text, opening.length)
    if _PROSE.search(content[1] if content else text[opening.length :]):
        return opening
    if not content:
        return opening if final else True
    after = text[content.end() :].lstrip(" ")[:1]
    if after_word and not (after or final):
        return True
    whole = opening._replace(length=content.end(), form="whole")
    if pairs := _pairs_in(content[1]):
        return whole._replace(given=pairs)
    name = found[1] if (found := _A_NAME.fullmatch(content[1])) else ""
    if name.isdecimal():
        return whole._replace(given=replace(given, mouths=int(name)))
    if not name or given.name.casefold() not in ("", name.casefold()):
        return opening
    return whole._replace(
        given=replace(given, name=name, may_be_prose=not given.name),
        words=written[slice(*content.span(1))],
        is_in_sentence=after_word and after not in "\r\n<",
    )


def _respelt(text: str) -> str:
    """With the brackets and quotes that were taught, and every character still in its place."""
    text = plain(text)
    if text.startswith("&"):
        return text.replace("&lt;", "<   ").replace("&gt;", "   >").replace("&quot;", '"     ')
    return text.replace(BRACKETS[text[0]], ">").replace(text[0], "<")


def _pairs_in(text: str) -> Attributes | None:
    text = _JSON_ESCAPE.sub(lambda found: chr(int(found[1], 16)), text)
    values = {key.lower(): value.strip(_AROUND_A_VALUE) for key, value in _PAIR.findall(text)}
    count = _COUNT.match(values.get("mouths", "all").lower())
    mouths = (_COUNTS[count[0]] if count[0] in _COUNTS else int(count[0])) if count else 0
    name = html.unescape(values.get("name", ""))
    return Attributes(name, values.get("kind", ""), mouths) if values else None
