"""What a pack's types cannot say: that its parts refer to one another rightly."""

import re
from collections.abc import Collection, Iterable, Iterator
from typing import get_args

from proofbar.body.cup import LARGEST_CUP_ML
from proofbar.packs.model import Item, Pack, Section, fold
from proofbar.packs.reading.problems import Key, Mistake, unknown
from proofbar.taste.glass import MOST_LAYERS, layers_of

_ID = re.compile(r"[\w-]{1,40}")
_COLOUR = re.compile(r"#[0-9a-fA-F]{6}")
LANGUAGE_CODE = re.compile(r"[a-z]{2,3}(-[A-Za-z0-9]{2,8})?")
NO_CODE = ("A language goes by its code, such as ja or zh-TW.", "语言要用代码表示，比如 ja 或 zh-TW。")


def mistakes_in(pack: Pack, builtin: Pack) -> Iterator[Mistake]:
    # A base drink that a pack took off the menu is no mistake: mixes just inherit nothing from it.
    yield from _ingredients(pack, {*pack.drinks, *builtin.drinks})
    for check in (_ids, _drinks, _taste, _languages):
        yield from check(pack)


def _ids(pack: Pack) -> Iterator[Mistake]:
    for id_ in pack.foods.keys() & pack.drinks.keys():
        yield Mistake(("foods", id_), "A drink already has this id.", "已经有一杯饮品用了这个 id。")
    for section in get_args(Section):
        owners: dict[str, str] = {}
        for id_, entry in pack.section(section).items():
            if not _ID.fullmatch(id_):
                yield Mistake(
                    (section, id_),
                    "An id is up to 40 letters, digits, hyphens and underscores.",
                    "id 只能用文字、数字、连字符和下划线，最多 40 个字符。",
                )
            for language, name in entry.name.items():
                if (other := owners.setdefault(fold(name), id_)) != id_:
                    at = (section, id_, "name", language)
                    yield Mistake(at, f"{other} already has this name.", f"{other} 已经叫这个名字了。")


def _ingredients(pack: Pack, drinks: Collection[str]) -> Iterator[Mistake]:
    categories = {category for words in pack.words.values() for category in words.taste.categories}
    stocked = {
        (section, id_): each
        for section, entries in (("ingredients", pack.ingredients), ("pantry", pack.pantry))
        for id_, each in entries.items()
    }
    for at, each in stocked.items():
        yield from _keys_among((*at, "compounds"), each.compounds, pack.compounds, "compound", "活性成分")
        yield from _keys_among((*at, "notes"), each.notes, pack.taste.notes, "note", "风味")
        yield from _colour((*at, "colour"), each.colour)
        if each.category not in categories:
            yield unknown((*at, "category"), each.category, categories, "category", "分类")
        if each.base_drink is not None and each.base_drink not in drinks:
            yield unknown((*at, "base_drink"), each.base_drink, pack.drinks, "drink", "饮品")


def _drinks(pack: Pack) -> Iterator[Mistake]:
    sections: tuple[Section, ...] = ("drinks", "foods", "kinds")
    for item in (Item(section, id_) for section in sections for id_ in pack.section(section)):
        at, recipe, larder = (*item, "recipe"), pack.serving(item).recipe, pack.larder(item.section)
        if strangers := list(_keys_among(at, recipe, larder, "ingredient", "原料")):
            yield from strangers
            continue
        ml = sum(ml for each, ml in recipe.items() if not larder[each].ice)
        if not 0 < ml <= LARGEST_CUP_ML:
            yield Mistake(
                at,
                f"A cup needs some liquid and holds {LARGEST_CUP_ML:g} ml at most. This has {ml:g} ml.",
                f"一杯不能只有冰，也不能超过 {LARGEST_CUP_ML:g} ml。这一杯是 {ml:g} ml。",
            )


def _taste(pack: Pack) -> Iterator[Mistake]:
    figures = pack.taste
    beliefs = ["alcohol", *pack.compounds]
    yield from _keys_among(("taste", "expected"), figures.expected, beliefs, "compound", "活性成分")
    for taste, sense in figures.senses.items():
        if sense.fade_seconds <= sense.peak_seconds:
            yield Mistake(("taste", "senses", taste), "A taste must fade after it peaks.", "消退要晚于峰值。")
    for name, colour in figures.palette.items():
        yield from _colour(("taste", "palette", name), colour)

    families = {id_: note.family for id_, note in figures.notes.items() if note.family}
    orphans = {id_: family for id_, family in families.items() if family not in figures.notes}
    for id_, family in orphans.items():
        yield unknown(("taste", "notes", id_, "family"), family, figures.notes, "note", "风味")
    for id_ in () if orphans else families:
        if layers_of(id_, figures)[-1] in families:
            yield Mistake(
                ("taste", "notes", id_, "family"),
                f"Families may not run in a circle, or more than {MOST_LAYERS} deep.",
                f"风味的归属不能循环，也不能超过 {MOST_LAYERS} 层。",
            )


def _languages(pack: Pack) -> Iterator[Mistake]:
    for language, words in pack.words.items():
        if not LANGUAGE_CODE.fullmatch(language):
            yield Mistake(("words", language), *NO_CODE)
        sources, felt = ["alcohol", *pack.compounds], ("words", language, "body", "sensations")
        yield from _keys_among(felt, words.body.sensations, sources, "compound", "活性成分")
        at = ("words", language, "taste")
        yield from _keys_among((*at, "notes"), words.taste.notes, pack.taste.notes, "note", "风味")
        yield from _complete((*at, "colours"), words.taste.colours, pack.taste.palette)


def _keys_among(at: Key, keys: Iterable[str], known: Collection[str], en: str, zh: str) -> Iterator[Mistake]:
    return (unknown((*at, key), key, known, en, zh) for key in keys if key not in known)


def _complete(at: Key, keys: Collection[str], needed: Iterable[str]) -> Iterator[Mistake]:
    return (Mistake((*at, key), "This is required.", "缺少这一项。") for key in needed if key not in keys)


def _colour(at: Key, colour: str) -> Iterator[Mistake]:
    if not _COLOUR.fullmatch(colour):
        yield Mistake(at, 'A colour is written like "#c8781e".', '颜色要写成 "#c8781e" 这样。')
