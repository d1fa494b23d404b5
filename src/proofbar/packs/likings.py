"""A companion's likes and dislikes: what they may name, and what they make of a cup.

Each is a plain id, and covers all that goes by it: a broad taste, a flavour note or its family, a drink or a
dish, an ingredient, or a shelf of the bar. So "coffee" is in an espresso, a latte and a tiramisu.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from typing import get_args

from proofbar.notes.quoting import inert
from proofbar.packs import catalogue
from proofbar.packs.model import Ingredient, Pack, Section, in_language
from proofbar.packs.names import search_key
from proofbar.packs.pouring import Poured
from proofbar.refusal import Refusal
from proofbar.taste.figures import Quality
from proofbar.taste.glass import Glass
from proofbar.taste.prose import Verdict

_THINGS: tuple[Section, ...] = ("drinks", "foods", "ingredients", "pantry")
# The pleasure that a whole cup of something loved adds, or of something hated takes off.
_PLEASURE = 1.5
# The share of a recipe from which an ingredient with no aroma is noticed.
_NOTICED_SHARE = 0.3
_FULL_TEXTURE = 0.5


@dataclass(frozen=True)
class Judgement:
    pleasure: float
    verdict: Verdict


def liking_named(pack: Pack, text: str, field: str) -> str:
    """The id of a taste, drink, dish or ingredient, as people name it in any language."""
    key, tastes = search_key(text), _tastes_by_key(pack)
    forms = (key, *(key.removesuffix(ending) for ending in ("y", "s", "的", "味", "味道", "香")), f"{key}y")
    if key in tastes:
        return tastes[key]
    shelves = {each.category for each in pack.ingredients.values()}
    ids = {
        search_key(id_): id_ for id_ in (*shelves, *(id_ for each in _THINGS for id_ in pack.section(each)))
    }
    if key in ids:
        return ids[key]
    if found := catalogue.find_among(pack, text, _THINGS):
        return found.item.id
    if taste := next((tastes[form] for form in forms if form in tastes), None):
        return taste
    close = next(iter(get_close_matches(key, tastes, 1, 0.75)), None) or catalogue.suggestion(
        pack, text, _THINGS
    )
    raise Refusal(
        "invalid",
        f"{field}: “{text}” is no drink, dish, ingredient or taste that the bar knows. "
        + (f"Did you mean “{close}”?" if close else "Try a word such as peat, sweet or gin."),
        f"{field}：吧台不认识“{text}”，它不是饮品、菜、原料，也不是一种味道。"
        + (f"是想写“{close}”吗？" if close else "可以试试“泥煤”“甜”或“金酒”。"),
        field=field,
    )


def note_named(pack: Pack, text: str) -> str | None:
    """The flavour note with this name in any language."""
    found = _tastes_by_key(pack, qualities=False)
    return found.get(search_key(text)) or found.get(search_key(f"{text}香"))


def name_of(pack: Pack, id_: str, language: str) -> str | None:
    """A name that `liking_named` takes back to this id, or None if the pack no longer has it."""
    words = pack.words_in(language).taste
    is_shelf = any(each.category == id_ for each in pack.ingredients.values())
    names = [
        *(each[0] for quality, each in words.qualities.items() if quality == id_),
        *([id_] if is_shelf and language == "en" else []),
        *([words.notes[id_].name] if id_ in words.notes else []),
        *(
            in_language(pack.section(each)[id_].name, language)
            for each in _THINGS
            if id_ in pack.section(each)
        ),
        *([id_] if is_shelf else []),
    ]
    return next((name for name in names if liking_named(pack, name, "") == id_), id_ if names else None)


def judge(
    pack: Pack, likes: Sequence[str], dislikes: Sequence[str], poured: Poured, glass: Glass, language: str
) -> Judgement:
    """`glass` is the pour as it is now. Loving or hating the very drink outweighs anything in it."""
    if not (likes or dislikes):
        return Judgement(0, Verdict())
    present = dict(sorted(_present(pack, poured, glass, language), key=lambda each: each[1][0]))
    itself = (poured.cup.drink_id or "").rpartition(":")[2]
    favourite, aversion = itself in likes, itself in dislikes

    def strongest(ids: Sequence[str]) -> tuple[float, str]:
        found = (present[id_] for id_ in ids if id_ in present and id_ != itself)
        return max(found, key=lambda each: each[0], default=(0, ""))

    (love, liked), (hate, disliked) = strongest(likes), strongest(dislikes)
    if favourite or aversion:
        love, hate = favourite, aversion
    # What is disliked also loses the pleasure that it would have given anyone else.
    pleasure = _PLEASURE * love - (_PLEASURE + max(0, poured.cup.character.pleasure)) * hate
    return Judgement(pleasure, Verdict(inert(liked), inert(disliked), favourite, aversion))


def _present(
    pack: Pack, poured: Poured, glass: Glass, language: str
) -> Iterator[tuple[str, tuple[float, str]]]:
    """Each id that can be tasted in the glass, with how plainly, a half or 1, and the word for it."""
    words, levels, naming = pack.words_in(language).taste, pack.taste.levels, pack.taste.naming
    for quality in get_args(Quality):
        if (level := _level(quality, glass, levels.full)) >= (levels.mild + levels.full) / 2:
            yield quality, (1 if level >= levels.full else 0.5, words.qualities[quality][0])

    tasted = [scent for scent in glass.scents if scent.stands_out and scent.loudness >= naming.vivid_from]
    for scent in tasted:
        if note := words.notes.get(scent.layers[0]):
            weight = 1 if scent.loudness >= 2 * naming.vivid_from else 0.5
            yield from ((layer, (weight, note.name)) for layer in scent.layers)

    larder = pack.larder("foods" if glass.mouthfeels else "drinks")
    parts = {id_: larder[id_] for id_ in poured.recipe if id_ in larder and not larder[id_].ice}
    for id_, part in parts.items():
        share = poured.recipe[id_] / sum(poured.recipe[each] for each in parts)
        if share >= _NOTICED_SHARE or any(scent.layers[0] == _signature(part) for scent in tasted):
            name = in_language(part.name, language)
            # "whisky" covers islay_whisky too.
            for covering in (id_, id_.rpartition("_")[2], part.base_drink, part.category):
                if covering and covering not in get_args(Quality):
                    yield covering, (1, name if name[1:2].isupper() else name[0].lower() + name[1:])


def _level(quality: Quality, glass: Glass, full: float) -> float:
    if quality in ("heat", "spice"):
        return glass.tastes["heat"] if glass.spicy == (quality == "spice") else 0
    if quality == "fizz" or quality == "cream":
        return full * glass.texture[quality] / _FULL_TEXTURE
    return glass.tastes[quality]


def _signature(part: Ingredient) -> str | None:
    return max(part.notes, key=part.notes.__getitem__, default=None)


def _tastes_by_key(pack: Pack, *, qualities: bool = True) -> dict[str, str]:
    names: list[tuple[str, str]] = []
    for words in (each.taste for each in pack.words.values()):
        for id_, note in words.notes.items():
            names += [(name, id_) for name in (note.name.removesuffix("味"), note.name, *note.aliases)]
        names += [(name, quality) for quality, each in words.qualities.items() for name in each]
    names += [(id_, id_) for id_ in (*pack.taste.notes, *get_args(Quality))]
    return {search_key(name): id_ for name, id_ in names if qualities or id_ in pack.taste.notes}
