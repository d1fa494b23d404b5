"""Laying the owner's own drinks, dishes and ingredients over a pack."""

from collections.abc import Collection, Mapping
from dataclasses import replace
from typing import Any

from proofbar.notes.quoting import inert
from proofbar.packs.model import Drink, Ingredient, Item, Pack, Section
from proofbar.taste.figures import Note
from proofbar.taste.words import NoteWords


def with_changes(pack: Pack, changes: Mapping[Item, Drink | Ingredient | None]) -> Pack:
    """None takes an entry away. What was saved from another pack's ingredients cannot be made here."""

    def changed(section: Section, larder: Collection[str] = ()) -> dict[str, Any]:
        own = {
            item.id: entry
            for item, entry in changes.items()
            if item.section == section
            and not (isinstance(entry, Drink) and any(id_ not in larder for id_ in entry.recipe))
        }
        return {id_: entry for id_, entry in {**pack.section(section), **own}.items() if entry}

    ingredients, pantry = changed("ingredients"), changed("pantry")
    flavours = {note for each in changes.values() if isinstance(each, Ingredient) for note in each.notes}
    return replace(
        _with_flavours(pack, flavours - pack.taste.notes.keys()),
        ingredients=ingredients,
        pantry=pantry,
        drinks=changed("drinks", ingredients),
        foods=changed("foods", ingredients | pantry),
    )


def _with_flavours(pack: Pack, flavours: Collection[str]) -> Pack:
    """A flavour that the pack has no note for goes by the owner's word for it, in every language."""
    if not flavours:
        return pack
    named = {flavour: NoteWords(inert(_as_noun(flavour))) for flavour in flavours}
    return replace(
        pack,
        taste=replace(pack.taste, notes=pack.taste.notes | dict.fromkeys(flavours, Note())),
        words={
            language: replace(words, taste=replace(words.taste, notes=words.taste.notes | named))
            for language, words in pack.words.items()
        },
    )


def _as_noun(flavour: str) -> str:
    """Chinese speaks of 杨梅味, where English has plain "bayberry"."""
    is_chinese = "\u4e00" <= flavour[-1] <= "\u9fff"
    return f"{flavour}味" if is_chinese and flavour[-1] not in "味香气" else flavour
