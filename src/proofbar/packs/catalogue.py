"""Finding what a name means, among everything that a pack can serve."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from typing import Literal

from proofbar.packs.model import Item, Pack, Section
from proofbar.packs.names import (
    LONGEST_NAME,
    begins_with,
    endings_of,
    parts_of,
    phrases_in,
    says_no_alcohol,
    search_key,
)

MENU: tuple[Section, ...] = ("drinks", "foods")
_TO_DRINK: tuple[Section, ...] = ("drinks", "foods", "ingredients", "pantry")
_TO_EAT: tuple[Section, ...] = ("foods", "pantry", "drinks", "ingredients")
# How alike two names must be for one to pass as a slip of the other.
_SLIP_FROM = 0.6

Sort = Literal["alcohol", "soft", "food"]


@dataclass(frozen=True)
class Found:
    item: Item
    count: int = 1
    """How many the words asked for, as in "two beers". It is not bounded."""
    iced: bool = False
    sips: bool = False
    """The count is of mouthfuls."""
    half: bool = False


def find(pack: Pack, name: str, kind: str = "", *, eating: bool = False) -> Found | None:
    """What a drink or a dish is called in a story, or failing that the stand-in for its kind.

    >>> find(pack, "two glasses of red wine")
    Found(Item("drinks", "red_wine"), count=2)
    >>> find(pack, "桂花酒", "wine")
    Found(Item("kinds", "wine"))
    """
    found = find_among(pack, name, _TO_EAT if eating else _TO_DRINK)
    if found and eating and found.item.section == "ingredients":
        # A bowl of chili is a meal, and not the bar's chili sauce.
        found = _stand_in(pack, kind, eating) or found
    if found and not _is_ice(pack, found.item):
        return found
    found = _stand_in(pack, kind, eating) or _stand_in(pack, name, eating)
    if found and says_no_alcohol(name) and sort_of(pack, found.item) == "alcohol":
        # A virgin mojito is a cocktail by kind.
        return _stand_in(pack, "soft", eating)
    return found


def is_a(pack: Pack, item: Item, name: str) -> bool:
    """Whether the name is a broader word for the item, as "cake" is for a birthday cake."""
    said, entry = {search_key(phrase.name) for phrase in phrases_in(name)}, pack.entry(item)
    names = (*entry.name.values(), *(alias for each in entry.aliases.values() for alias in each))
    return any(search_key(ending) in said for each in names for ending in endings_of(each))


def find_among(pack: Pack, name: str, sections: Sequence[Section]) -> Found | None:
    for phrase in phrases_in(name):
        if item := named(pack, phrase.name, sections):
            return Found(item, phrase.count, phrase.iced, phrase.sips, phrase.half)
    return None


def named(pack: Pack, name: str, sections: Iterable[Section]) -> Item | None:
    """The first item that has just this id, name or alias."""
    return next(_all_named(pack, name, sections), None)


def suggestion(pack: Pack, text: str, sections: Sequence[Section]) -> str | None:
    """The name that was most likely meant. If the text says what sort of thing it is, it is of that sort."""
    typed, hint = search_key(text[:LONGEST_NAME]), next(hints(pack, text), None)
    sort = hint and sort_of(pack, hint)
    names = [
        name
        for section in sections
        for id_, entry in pack.section(section).items()
        if sort in (None, sort_of(pack, Item(section, id_)))
        for name in entry.name.values()
        # What is only named after a thing, as 啤酒鸭 is, is no slip for it.
        if sort or not begins_with(text, name)
    ]

    def likeness(name: str) -> float:
        known = search_key(name)
        ends_alike = bool(sort) and known[-1:] == typed[-1:] and not typed.isascii()
        return SequenceMatcher(None, typed, known).ratio() + _SLIP_FROM / 3 * ends_alike

    best = max(names, key=likeness, default=None)
    return best if best and likeness(best) >= _SLIP_FROM * (0.7 if sort else 1) else None


def sort_of(pack: Pack, item: Item) -> Sort:
    if item.section in ("foods", "pantry") or (item.section == "kinds" and _is_eaten(pack, item.id)):
        return "food"
    larder = pack.larder(item.section)
    return "alcohol" if any(larder[id_].abv for id_ in pack.serving(item).recipe) else "soft"


def hints(pack: Pack, text: str, *, anywhere: bool = False) -> Iterator[Item]:
    """What an unknown name seems to be: by its last words, then by any name inside it."""
    for ending in endings_of(text):
        yield from _all_named(pack, ending, (*_TO_DRINK, "kinds"))
    for part in parts_of(text) if anywhere else ():
        yield from _all_named(pack, part, _TO_DRINK) if len(part) > 1 else ()


def _all_named(pack: Pack, name: str, sections: Iterable[Section]) -> Iterator[Item]:
    ids = ((section, pack.ids_by_search_key(section).get(search_key(name))) for section in sections)
    return (Item(section, id_) for section, id_ in ids if id_)


def _stand_in(pack: Pack, kind: str, eating: bool) -> Found | None:
    """Two kinds may share a word: something "sweet" is a dessert to eat, or a soft drink."""
    kinds = sorted(pack.kinds.items(), key=lambda each: _is_eaten(pack, each[0]) != eating)
    for phrase in phrases_in(kind):
        for id_, entry in kinds:
            aliases = (alias for each in entry.aliases.values() for alias in each)
            if search_key(phrase.name) in map(search_key, (id_, *entry.name.values(), *aliases)):
                return Found(Item("kinds", id_), phrase.count, phrase.iced, phrase.sips, phrase.half)
    return None


def _is_eaten(pack: Pack, kind: str) -> bool:
    return pack.kinds[kind].verb != "drink"


def _is_ice(pack: Pack, item: Item) -> bool:
    return item.section == "ingredients" and pack.ingredients[item.id].ice
