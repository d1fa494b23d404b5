"""Names as people write them: in any case, width or script, and with "two glasses of" in front."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache

from proofbar.person.parser.traditional import TO_SIMPLIFIED

LONGEST_NAME = 80
_MOST_WORDS = 5

_NUMBERS = {
    **dict.fromkeys(("two", "double", "couple of", "pair of", "二", "两", "俩", "双"), 2),
    **dict.fromkeys(("three", "triple", "few", "several", "三", "仨", "几"), 3),
    **dict(zip(("four", "five", "six", "seven", "eight", "nine", "ten"), range(4, 11), strict=True)),
    **dict(zip("四五六七八九十", range(4, 11), strict=True)),
}
_NUMBER = rf"(?P<number>\d{{1,3}}|{'|'.join(_NUMBERS)})"
_VESSEL = (
    "(?:glass|cup|mug|pint|bottle|can|shot|dram|flute|tumbler|pot|jug|round|finger|splash|drop|sip|mouthful"
    "|bowl|plate|dish|slice|piece|bite|scoop|spoonful|bar|bag|box|handful|portion|serving|helping|bit)(?:e?s)?"
)
_MEASURE = "[小大满]?[杯瓶罐听碗盅盏壶扎份块个只根串盘碟片颗粒口勺角袋包盒笼锅顿些点]儿?"
# Only words that leave the thing what it is. "Root beer" and 无醇啤酒 are not beer.
_PRAISE = (
    "a|an|the|some|one|another|more|half|my|your|his|her|our|of|small|large|big|little|tall|nice|good|fresh"
    "|freshly|homemade|home made|cold|ice cold|chilled|hot|warm|steaming|strong|stiff|neat|straight|dry|plain"
    "|draught|draft|classic|aged|single|leftover"
)
_PRAISE_ZH = (
    "冰镇|冰凉|温热|热乎乎|热腾腾|热乎|滚烫|常温|新鲜|现磨|现煮|现烤|鲜榨|刚出锅|手工|自制|陈年|经典|纯饮"
    "|少糖|半糖|去冰|不加冰|少冰|[热温凉冷纯小大的]"
)
_ICED = "(?P<iced>iced|on the rocks|(?:on|over|with) ice|加冰块?|冰)"
_EXTRAS = (
    rf"(?:{_PRAISE}|{_VESSEL})\b",
    rf"[x×]? ?{_NUMBER} ?(?:{_MEASURE}|x\b|(?![\u4e00-\u9fff])\b)",
    rf"[一半这那]?{_MEASURE}",
    _PRAISE_ZH,
    _ICED,
)
_SIPS = re.compile(r"\b(?:sip|mouthful|bite|spoonful)s?\b|[口勺]")
_HALF = re.compile("half|半(?!糖)")
_NO_ALCOHOL = re.compile(r"\b(?:virgin|mock|non ?alc|alcohol free|zero proof)|[无脱]醇|[无零]酒精|不含酒")
_IN_FRONT = [re.compile(rf"^(?:{extra}) ?") for extra in _EXTRAS]
_BEHIND = [
    re.compile(rf" ?(?:{extra})$")
    for extra in (
        r"\b(?:neat|straight|straight up|shots?|please)",
        rf"[x×]?{_NUMBER} ?(?:{_MEASURE})|[一半]{_MEASURE}",
        r"[x×] ?(?P<number>\d{1,3})",
        "不加冰|去冰|少冰|纯饮|少糖|半糖",
        _ICED,
    )
]


@dataclass(frozen=True)
class Phrase:
    """A name, and what the words around it asked for."""

    name: str
    count: int = 1
    iced: bool = False
    sips: bool = False
    """The count is of mouthfuls, as in "two sips of wine"."""
    half: bool = False


def fold(name: str) -> str:
    """What is left of a name when case, width, accents, spacing and punctuation are set aside."""
    plain = unicodedata.normalize("NFKD", name.replace("&", "and")).casefold()
    # A name such as "???" has nothing else to go by.
    return "".join(each for each in plain if unicodedata.category(each)[0] in "LNS") or plain.strip()


@lru_cache(8192)
def search_key(name: str) -> str:
    """`fold`, with traditional characters and emoji set aside too."""
    return fold(_words(name) or name)


def phrases_in(text: str) -> Iterator[Phrase]:
    """The text whole, then with one more word of quantity or praise taken off each time."""
    phrase: Phrase | None = Phrase(_words(text[:LONGEST_NAME]) or text[:LONGEST_NAME])
    while phrase and phrase.name:
        yield phrase
        yield from (replace(phrase, name=name) for name in _other_forms(phrase.name))
        # What stands behind goes first, since a word in front may belong to the name: "hot toddy, please".
        phrase = _shorter(phrase)


def endings_of(text: str) -> Iterator[str]:
    """Ever shorter endings, cut between words. In both languages the last word says what a thing is."""
    words = _split(text)
    for start in range(len(words)):
        ending = "".join(words[start:])
        yield from (ending, *_other_forms(ending))


def parts_of(text: str) -> Iterator[str]:
    """Every run of a few words, the longest first."""
    words = _split(text)
    for length in range(_MOST_WORDS, 0, -1):
        yield from ("".join(words[start : start + length]) for start in range(len(words) - length + 1))


def begins_with(text: str, name: str) -> bool:
    """Whether the text is the whole name and then more words."""
    words, start = _split(text), _split(name)
    return len(words) > len(start) and words[: len(start)] == start


def says_no_alcohol(text: str) -> bool:
    return bool(_NO_ALCOHOL.search(_words(text[:LONGEST_NAME])))


def _split(text: str) -> list[str]:
    return re.findall(r"[a-z0-9]+|\S", _words(text[:LONGEST_NAME]))


def _words(text: str) -> str:
    plain = unicodedata.normalize("NFKC", text).casefold().replace("&", " and ")
    kept = (each if unicodedata.category(each)[0] in "LN" or each == "×" else " " for each in plain)
    return " ".join("".join(kept).translate(TO_SIMPLIFIED).split())


def _other_forms(name: str) -> Iterator[str]:
    """The singular of a plural and the reverse, and 梅酒 for 梅酒儿."""
    for ending, instead in (("s", ""), ("es", ""), ("ies", "y"), ("儿", "")):
        if name.endswith(ending) and len(name) > len(ending):
            yield name.removesuffix(ending) + instead
    if name.isascii():
        yield f"{name}s"


def _shorter(phrase: Phrase) -> Phrase | None:
    for pattern in (*_BEHIND, *_IN_FRONT):
        if found := pattern.search(phrase.name):
            asked = found.groupdict()
            number = asked.get("number") or "1"
            return Phrase(
                phrase.name[: found.start()] + phrase.name[found.end() :],
                phrase.count * (_NUMBERS.get(number) or max(1, int(number))),
                phrase.iced or bool(asked.get("iced")),
                phrase.sips or bool(_SIPS.search(found[0])),
                phrase.half or bool(_HALF.search(found[0])),
            )
    return None
