"""The attributes of a tag such as <proof_drink name="tea"/>, read as forgivingly as models write them."""

import html
import re
import unicodedata
from dataclasses import dataclass

LONGEST_TAG = 300

_QUOTES = "\"'“”‘’「」"
_KEY = r"\s*+[a-z_]{1,16}+\s*+=\s*+"
_QUOTED = r"""\\?+(?:"[^"\n]*+"|'[^'\n]*+'|[“”][^“”\n]*+[“”])"""
_WHOLE = re.compile(rf"<\w++(?:{_KEY}(?:{_QUOTED}|\w++))++\s*+\\?/?\s*+>", re.IGNORECASE)
_BROKEN = re.compile(rf"<[^<>\n]*[={_QUOTES}/][^<>\n]*+>")
# Where a quote is never closed, the value may run into the story, so only its first word goes.
_UNFINISHED = re.compile(rf"<\w++(?:{_KEY}(?:{_QUOTED}|[{_QUOTES}]?\w{{0,12}}))++(?: ?/)?", re.IGNORECASE)
_IN_JSON_STRING = re.compile(r'(?:[^"\\]|\\.)*+"')
_PAIR = re.compile(
    rf"(name|kind|mouths)\s*[=:](.*?)(?=[\s,{_QUOTES}][a-z_]+\s*=|$)", re.IGNORECASE | re.DOTALL
)
_JSON_ESCAPE = re.compile(r"\\u([0-9a-fA-F]{4})")


@dataclass(frozen=True, slots=True)
class Attributes:
    """The model's own words, which are never stored."""

    name: str = ""
    kind: str = ""
    mouths: int | None = None
    """0 when it is given and is no count."""


def length_of_tag(text: str, *, final: bool, in_json: bool) -> int | None:
    """How much of `text` is the tag that opens it: 0 if it is prose after all, or None if more must come."""
    text, final = text[:LONGEST_TAG], final or len(text) >= LONGEST_TAG
    if in_json and (string := _IN_JSON_STRING.match(text)):
        text, final = string[0][:-1], True
    if whole := _WHOLE.match(text):
        return whole.end()
    if not final:
        return None
    found = _BROKEN.match(text) or (None if in_json else _UNFINISHED.match(text))
    return found.end() if found else 0


def attributes_of(tag: str) -> Attributes:
    inside = _JSON_ESCAPE.sub(lambda found: chr(int(found[1], 16)), tag).rstrip("\\/> \n")
    values = {key.lower(): value.strip(f"\\ \n,{_QUOTES}") for key, value in _PAIR.findall(inside)}
    mouths = None
    if "mouths" in values:
        count = unicodedata.normalize("NFKC", values["mouths"])
        mouths = int(count) if re.fullmatch("[0-9]{1,3}", count) else 0
    elif not values:
        # Attributes with none that is known, as in <proof_drink "tea"/> or <proof_drink item="tea"/>.
        values["name"] = re.sub(r"^<\w+\s*(?:\w+\s*=)?", "", inside).strip(f"\\ {_QUOTES}")
    return Attributes(html.unescape(values.get("name", "")), values.get("kind", ""), mouths)
